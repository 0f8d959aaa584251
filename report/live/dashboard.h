// What `top` shows, and what its keys do.
#pragma once

#include "report/live/group_list.h"

namespace drawmeter::report {

class Dashboard {
 public:
  // What a key asks of the command.
  enum class Action : uint8_t { none, quit, save, change_mode };

  // `output` gives what the program has printed; it is empty if we did not start the program.
  Dashboard(Dimension dimension, std::function<std::string()> output)
      : output_(std::move(output)), groups_(dimension) {}

  // It waits while the screen is paused.
  void show(std::optional<Snapshot> snapshot);
  // Stands in place of the list of keys, until the next key.
  void say(std::string message) { message_ = std::move(message); }
  void forget_baseline() { groups_.set_baseline(std::nullopt); }
  Action press(int key);

  bool is_paused() const { return is_paused_; }
  const std::optional<Snapshot>& shown() const { return shown_; }
  // `waiting` is said until there is a frame.
  std::vector<os::Line> render(os::Display size, std::string_view waiting);

 private:
  enum class Page : uint8_t { overview, stutters, output, help };

  void scroll(ptrdiff_t lines);
  std::vector<os::Line> overview(const Snapshot& snapshot, os::Display size) const;
  std::vector<os::Line> text_page(size_t columns) const;

  std::function<std::string()> output_;
  GroupList groups_;
  std::optional<Snapshot> shown_;
  std::string paused_output_;
  bool is_paused_ = false;
  Page page_ = Page::overview;
  ptrdiff_t scrolled_ = 0;  // From the page's start; for the output, from its end.
  std::string message_;
};

// The lines that a terminal would show of a program's output, without its colours.
std::vector<std::string> output_lines(std::string_view output);

}  // namespace drawmeter::report
