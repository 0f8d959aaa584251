#include "base/os/terminal.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <langinfo.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

#include "base/os/process.h"
#include "base/text.h"

namespace drawmeter::os {
namespace {

class Curses final : public Terminal {
 public:
  explicit Curses(SCREEN* screen) : screen_(screen) {
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, true);
    set_escdelay(100);
    if (!get_env("NO_COLOR").empty() || start_color() != OK || use_default_colors() != OK) return;
    for (const short colour : {COLOR_RED, COLOR_GREEN, COLOR_YELLOW}) init_pair(colour, colour, -1);
    has_colour_ = true;
  }

  ~Curses() override {
    endwin();
    delscreen(screen_);
  }

  Display display() const override {
    return {static_cast<size_t>(COLS), static_cast<size_t>(LINES),
            std::string_view(nl_langinfo(CODESET)) == "UTF-8"};
  }

  void draw(std::span<const Line> lines) override {
    erase();
    for (int y = 0; y < std::min<int>(LINES, lines.size()); ++y) {
      move(y, 0);
      int room = COLS;
      for (const Span& span : lines[y]) {
        attrset(attributes_of(span.look));
        addwstr(fitted(span.text, room).c_str());
      }
    }
    refresh();
  }

  int read_key(std::chrono::milliseconds wait) override {
    // By itself ncurses would keep to LINES and COLUMNS, where they are set.
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && is_term_resized(size.ws_row, size.ws_col)) {
      resizeterm(size.ws_row, size.ws_col);
      clearok(curscr, true);
    }
    timeout(wait.count());
    switch (const int code = getch(); code) {
      case ERR: {
        pollfd input{.fd = STDIN_FILENO};
        return poll(&input, 1, 0) > 0 ? key::closed : key::none;
      }
      case KEY_RESIZE:
        return key::resize;
      case KEY_UP:
        return key::up;
      case KEY_DOWN:
        return key::down;
      case KEY_PPAGE:
        return key::page_up;
      case KEY_NPAGE:
        return key::page_down;
      case KEY_ENTER:
      case KEY_RIGHT:
        return key::enter;
      case KEY_BACKSPACE:
      case KEY_LEFT:
        return key::back;
      case '\f':
        clearok(curscr, true);
        return key::resize;
      default:
        return code;
    }
  }

 private:
  int attributes_of(Look look) const {
    const auto coloured = [&](int colour) -> attr_t {
      return has_colour_ ? COLOR_PAIR(colour) : 0;
    };
    const attr_t all[] = {A_NORMAL,
                          A_BOLD,
                          A_DIM,
                          A_REVERSE,
                          coloured(COLOR_RED),
                          coloured(COLOR_GREEN),
                          coloured(COLOR_YELLOW)};
    return all[static_cast<size_t>(look)];
  }

  // What the locale cannot show becomes a question mark.
  static std::wstring fitted(std::string_view text, int& room) {
    std::wstring wide;
    while (!text.empty()) {
      const size_t size = std::max<size_t>(character_length(text), 1);
      std::mbstate_t state{};
      wchar_t character = 0;
      if (std::mbrtowc(&character, text.data(), size, &state) != size || wcwidth(character) < 0)
        character = L'?';
      room -= wcwidth(character);
      if (room < 0) break;
      wide += character;
      text.remove_prefix(size);
    }
    return wide;
  }

  SCREEN* screen_;
  bool has_colour_ = false;
};

}  // namespace

Result<std::unique_ptr<Terminal>> Terminal::open() {
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
    return Error{"standard input or output is not a terminal", "over ssh, use `ssh -t`"};
  }
  std::setlocale(LC_CTYPE, "");
  SCREEN* screen = newterm(nullptr, stdout, stdin);
  std::unique_ptr<Terminal> terminal = screen ? std::make_unique<Curses>(screen) : nullptr;
  if (terminal && tigetstr("cup")) return terminal;
  return Error{"the terminal '" + excerpt(get_env("TERM")) + "' is unknown or has no full screen",
               "set TERM=xterm"};
}

}  // namespace drawmeter::os
