// The table of `top`: groups in an order, one of them selected and perhaps opened.
#pragma once

#include "base/os/terminal.h"
#include "report/live/watch.h"

namespace drawmeter::report {

class GroupList {
 public:
  explicit GroupList(Dimension dimension) : dimension_(dimension) {}

  void next_dimension();
  void next_order();
  void set_baseline(std::optional<Analysis> baseline);
  const std::optional<Analysis>& baseline() const { return baseline_; }

  void move(const Snapshot& snapshot, ptrdiff_t lines);
  void open(const Snapshot& snapshot);
  void close();

  std::vector<os::Line> render(const Snapshot& snapshot, os::Display size) const;

 private:
  enum class Column : uint8_t { frame, worst, calls, change };

  // A group that is not in one of the analyses has no time there.
  struct Entry {
    const Group* named;
    const Group* window;
    const Group* moment;
    const Group* baseline;
  };
  struct Opened {
    Dimension dimension;
    Group group;
  };

  Dimension listed() const { return opened_.empty() ? dimension_ : Dimension::draw; }
  std::vector<Entry> entries(const Snapshot& snapshot) const;
  size_t selected_in(const std::vector<Entry>& entries) const;
  std::vector<os::Line> details(const Analysis& window, size_t columns) const;
  std::vector<os::Line> table(const Snapshot& snapshot, os::Display size) const;

  Dimension dimension_;
  Column order_ = Column::frame;
  std::optional<Analysis> baseline_;
  std::optional<std::string> selected_;  // By key, since lines change places. Else the first.
  std::vector<Opened> opened_;
};

// Wrapped. The text must be printable.
void add_paragraph(std::vector<os::Line>& lines, std::string_view text, size_t columns,
                   os::Look look = os::Look::plain);
// As in "+1.20 ms (+15%)".
std::string format_change(double base_ns, double ns);

}  // namespace drawmeter::report
