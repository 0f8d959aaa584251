// The last seconds of a capture, as its text. A copy is cheap, and stays as it was.
#pragma once

#include <deque>
#include <map>

#include "report/read/reader.h"

namespace drawmeter::report {

// Some whole frames, as a capture of their own.
struct Excerpt {
  CaptureText text;
  FrameRange frames;
  double ns = 0;
};

class RecentFrames {
 public:
  explicit RecentFrames(std::string name) : name_(std::move(name)) {}

  // Whole lines, in the order of their file. Throws if they are not a capture's.
  void add_rows(std::string_view lines, bool after_gap);
  void add_calls(std::string_view lines, bool after_gap);
  void set_sidecar(std::string text) { sidecar_ = std::make_shared<std::string>(std::move(text)); }
  // Finds when the frames ended, and forgets all but `kept_ns` of them. The newest is left out
  // unless `is_finished`, since more of its rows may come.
  void settle(double kept_ns, bool is_finished);

  bool empty() const { return ends_.empty(); }
  const std::string& name() const { return name_; }
  // With `lead_in` the text starts a frame early, which gives the first frame a period.
  Excerpt last(double ns, bool lead_in) const;

 private:
  using SharedText = std::shared_ptr<const std::string>;

  // Consecutive lines of one frame.
  struct Run {
    uint64_t frame;
    uint64_t lines;
    SharedText text;
    SharedText earlier_sidecar;
  };

  struct Log {
    size_t most_bytes;
    size_t frame_column = 0;
    char separator = ',';
    std::string header;
    std::deque<Run> runs;
    size_t bytes = 0;
    uint64_t first_whole_frame = 0;

    void add(std::string_view lines, bool after_gap, const SharedText& sidecar);
    void drop_oldest();
  };

  std::string name_;
  Log rows_{.most_bytes = 256 << 20};
  Log calls_{.most_bytes = 32 << 20, .frame_column = 3};
  bool knows_layout_ = false;
  SharedText sidecar_ = std::make_shared<std::string>();
  std::map<uint64_t, double> ends_;  // By frame.
};

}  // namespace drawmeter::report
