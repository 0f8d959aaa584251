#include "cli/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "config/environment.h"
#include "report/error.h"
#include "report/text.h"

namespace drawmeter::cli {
namespace {

bool is_capable_terminal(int fd) { return isatty(fd) && variable("TERM") != "dumb"; }

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw report::Refusal(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
  }
}

void print_to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void say(std::string_view message) {
  print_to_stderr(fmt::format("drawmeter: {}\n", report::printable(message)));
}

report::Screen screen_of(int fd) {
  if (!isatty(fd)) return {};
  winsize size{};
  ioctl(fd, TIOCGWINSZ, &size);
  return {.colour = is_capable_terminal(fd) && variable("NO_COLOR").empty(),
          .width = size.ws_col > 0 ? size.ws_col : 100u};
}

ProgressBar::~ProgressBar() {
  if (visible_) print_to_stderr("\r\x1b[K");
}

report::Progress ProgressBar::callback() {
  if (!is_capable_terminal(STDERR_FILENO)) return {};
  return [this](double done) { show(done); };
}

void ProgressBar::show(double done) {
  constexpr size_t width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (done == 0 || now - last_shown_ < std::chrono::milliseconds(150)) return;
  last_shown_ = now;
  visible_ = true;
  print_to_stderr(fmt::format("\rreading [{:<{}}] {:3.0f}%",
                              std::string(static_cast<size_t>(done * width), '#'), width,
                              100 * done));
}

report::Analysis analyse_file(const std::string& path, const report::Request& request) {
  ProgressBar bar;
  report::Reader reader(path, bar.callback());
  return report::analyse(reader, request);
}

}  // namespace drawmeter::cli
