#include "report/reader.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "report/counters.h"
#include "report/error.h"
#include "report/text.h"

namespace drawmeter::report {
namespace {

unsigned usable_cores() {
  // Rows are delivered by one thread at a time, which more parsers than this would only wait for.
  constexpr int most = 16;
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return most;
  return std::clamp(CPU_COUNT(&cores), 1, most);
}

// Lets threads that work on numbered jobs at once finish them in order. The first failure in that
// order stops the rest.
class Turns {
 public:
  template <class Action>
  void take(uint64_t turn, const Action& action) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ == turn; });
    try {
      if (!failure_) action();
    } catch (...) {
      failure_ = std::current_exception();
      failed_ = true;
    }
    ++next_;
    changed_.notify_all();
  }

  bool failed() const { return failed_; }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t next_ = 0;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
};

std::optional<Layout> layout_of_row(std::string_view line) {
  static const std::vector<Layout> layouts = headerless_layouts();
  const std::string ended = fmt::format("{}\n", line);
  for (const Layout& layout : layouts) {
    if (!RowParser(layout, std::nullopt).parse(ended).rows.empty()) return layout;
  }
  return std::nullopt;
}

constexpr std::string_view skip_reasons[] = {"of other text", "repeating the header",
                                             "with a broken row", "with a torn last row"};

}  // namespace

Reader::Reader(const std::string& path, Progress progress)
    : name_(path == "-" ? "standard input" : printable(path)),
      progress_(std::move(progress)),
      blocks_(open_stream(path, name_)),
      found_(path == "-" ? FoundSidecar{} : read_sidecar(path)),
      layout_(find_layout()),
      timeline_(sidecar() ? sidecar()->queues : std::map<uint32_t, QueueInfo>{},
                !layout_.has(Column::queue)) {}

Layout Reader::find_layout() {
  // A program's log may come first, but an endless stream of something else must be refused.
  constexpr size_t most_bytes = 8'000'000;
  constexpr uint64_t most_lines = 50'000;
  size_t bytes = 0;
  for (std::string block; bytes < most_bytes && blocks_.next(block); bytes += block.size()) {
    for (std::string_view rest = block; !rest.empty() && lines_ < most_lines;) {
      const std::string_view from_line = rest;
      const std::string_view line = take_line(rest);
      ++lines_;
      if (line.size() > longest_line) refuse(long_line_problem);
      if (std::optional<Layout> layout = layout_at(line, from_line, rest)) return *layout;
      if (line.find_first_not_of(" ,;\t") == std::string_view::npos) continue;
      SkippedLines& skipped = skips_[static_cast<size_t>(Skip::other_text)];
      if (skipped.count++ == 0) skipped.first_line = lines_;
    }
  }
  if (lines_ == 0) throw Refusal(name_ + " is empty; give a capture, as `drawmeter run` writes");
  throw Refusal(fmt::format("{}:1: not a capture: no header with `frame` and `time_us` in {}; {}",
                            name_, counted(lines_, "line"),
                            name_.ends_with(".json")
                                ? "give the CSV file that this describes"
                                : "give a CSV file that drawmeter or INTEL_MEASURE wrote"));
}

// If the rows start at or after `line`, leaves them to be read next.
std::optional<Layout> Reader::layout_at(std::string_view line, std::string_view from_line,
                                        std::string_view after_line) {
  std::optional<Layout> layout;
  try {
    layout = layout_of_header(line);
  } catch (const Refusal& refusal) {
    refuse(refusal.what());
  }
  if (layout) {
    layout->decimal_mark = find_decimal_mark(*layout, after_line);
    blocks_.put_back(after_line);
  } else if (line.find(",0x") != std::string_view::npos && (layout = layout_of_row(line))) {
    --lines_;
    blocks_.put_back(from_line);
  }
  return layout;
}

void Reader::read(FrameRange frames, const RowSink& sink) {
  std::mutex input_mutex;
  uint64_t blocks_taken = 0;
  Turns turns;
  const auto work = [&] {
    RowParser parser(layout_, sidecar() ? std::optional(sidecar()->complete) : std::nullopt);
    for (std::string block; !turns.failed();) {
      std::unique_lock input(input_mutex);
      const uint64_t turn = blocks_taken++;
      try {
        const bool more = blocks_.next(block);
        if (progress_) progress_(blocks_.stream().progress());
        input.unlock();
        if (!more) return turns.take(turn, [] {});
        ParsedBlock& parsed = parser.parse(block);
        turns.take(turn, [&] { deliver(parsed, frames, sink); });
      } catch (...) {
        turns.take(turn, [] { throw; });
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (unsigned i = 1; i < usable_cores(); ++i) helpers.emplace_back(work);
    work();
  }
  turns.rethrow();
  check_for_rows();
}

void Reader::check_for_rows() {
  for (const Skip why : {Skip::broken_row, Skip::other_text}) {
    const SkippedLines& skipped = skips_[static_cast<size_t>(why)];
    if (rows_ > 0 || skipped.count == 0) continue;
    lines_ = skipped.first_line;
    refuse("this line is not a row, and no other is; give a capture that has rows");
  }
  if (rows_ > 0 && rows_selected_ == 0) {
    throw Refusal(fmt::format("{} has no row in those frames; its frames are {}-{}", name_,
                              frames_seen_.first, frames_seen_.last));
  }
}

void Reader::deliver(ParsedBlock& parsed, FrameRange frames, const RowSink& sink) {
  for (size_t i = 0; i < skips_.size(); ++i) {
    if (skips_[i].count == 0) skips_[i].first_line = lines_ + parsed.skips[i].first_line;
    skips_[i].count += parsed.skips[i].count;
  }
  lines_ += parsed.lines;
  if (!parsed.problem.empty()) refuse(parsed.problem);
  mesa_dropped_rows_ |= parsed.mesa_dropped_rows;
  rows_ += parsed.rows.size();
  // A few broken rows are a torn file; mostly broken rows are some other kind of file.
  constexpr uint64_t few = 2;
  const SkippedLines& broken = skips_[static_cast<size_t>(Skip::broken_row)];
  if (broken.count > few && broken.count > rows_) {
    lines_ = broken.first_line;
    refuse(
        fmt::format("most rows do not fit the header's {} columns; if numbers have decimal "
                    "commas, save the file with semicolons between cells",
                    layout_.width));
  }
  timeline_.place(parsed.rows);
  std::erase_if(parsed.rows, [&](const Row& row) {
    frames_seen_ = {std::min(frames_seen_.first, row.frame),
                    std::max(frames_seen_.last, row.frame)};
    return !frames.holds(row.frame);
  });
  rows_selected_ += parsed.rows.size();
  sink(parsed.rows);
}

void Reader::refuse(std::string_view problem) const {
  throw Refusal(fmt::format("{}:{}: {}", name_, lines_, problem));
}

std::vector<Counter> Reader::counters() const {
  std::vector<Counter> counters;
  for (const CounterColumn& column : layout_.counters) {
    const bool described = sidecar() && sidecar()->counters.contains(column.name);
    counters.push_back(described ? sidecar()->counters.at(column.name)
                                 : guess_counter(printable(column.name)));
  }
  return counters;
}

uint64_t Reader::skipped_lines() const {
  uint64_t count = 0;
  for (const SkippedLines& skipped : skips_) count += skipped.count;
  return count;
}

std::vector<std::string> Reader::warnings() const {
  std::vector<std::string> warnings;
  const auto warn_if = [&](bool condition, std::string text) {
    if (condition) warnings.push_back(std::move(text));
  };
  std::string skips;
  for (size_t i = 0; i < skips_.size(); ++i) {
    if (skips_[i].count == 0) continue;
    append_part(skips, ", ",
                fmt::format("{} {} ({}line {})", with_commas(skips_[i].count), skip_reasons[i],
                            skips_[i].count > 1 ? "first at " : "", skips_[i].first_line));
  }
  warn_if(!skips.empty(), fmt::format("Skipped {}: {}.", counted(skipped_lines(), "line"), skips));
  warn_if(mesa_dropped_rows_,
          "INTEL_MEASURE warns that it dropped rows; raise its `batch_size` or `buffer_size`.");
  warn_if(blocks_.stream().cut_short(),
          "The compressed data ends early; the rows before that point are used.");
  warn_if(!found_.problem.empty(), printable(found_.problem) + "; going on without it.");
  if (sidecar() && sidecar()->complete && sidecar()->rows.value_or(rows_) != rows_) {
    warnings.push_back(
        fmt::format("The .json counts {}, but the file has {}: it was cut or edited.",
                    counted(*sidecar()->rows, "row"), with_commas(rows_)));
  }
  warn_if(timeline_.rows_without_ticks() > 0,
          "`draw_start` and `draw_end` are missing or were rounded by a spreadsheet, so periods "
          "are worked out from `idle_us` and `time_us`.");
  warn_if(timeline_.rows_out_of_order() > 0 && layout_.has(Column::queue),
          "Rows are not in the order of time, as if sorted or joined. Totals hold, but periods, "
          "passes and draws need the capture as it was written.");
  const auto is_guessed = [&](const CounterColumn& column) {
    return !sidecar() || !sidecar()->counters.contains(column.name);
  };
  warn_if(std::any_of(layout_.counters.begin(), layout_.counters.end(), is_guessed),
          "No .json says which counters add up, so that is judged by their names; keep the .json "
          "beside the capture.");
  return warnings;
}

}  // namespace drawmeter::report
