// Follows a capture that is being written, and analyses its last seconds.
#pragma once

#include <chrono>

#include "report/analysis/analyse.h"
#include "report/live/recent_frames.h"
#include "report/live/tail.h"

namespace drawmeter::report {

inline constexpr double saved_ns = 10e9;
inline constexpr double moment_ns = 0.5e9;

// What is known at one time.
struct Snapshot {
  RecentFrames recent;
  double window_ns = 0;
  Analysis window;             // Its figures per frame are of its last phase.
  Analysis moment;             // Of its last `moment_ns`, where a small change shows sooner.
  std::vector<Hitch> hitches;  // Also from before the window; the latest first.
};

class Watch {
 public:
  // Messages call it `name`.
  Watch(const std::string& path, const std::string& name, double window_ns);

  // Reads what is new, for about half a second at most. Returns false if more is left.
  // `has_ended` says that the writer is known to be gone.
  bool read(bool has_ended);
  // Nothing until a frame has ended.
  std::optional<Snapshot> snapshot(const std::vector<Dimension>& dimensions, bool with_moment);

  const std::string& path() const { return path_; }
  bool was_replaced() const { return rows_.was_replaced(); }
  // Since the capture was last written to.
  double idle_ns() const;
  // Whether its writer seems to be gone.
  bool has_ended();

 private:
  void note_hitches(const Analysis& window);

  std::string path_;
  double window_ns_;
  Tail rows_;
  Tail calls_;
  RecentFrames recent_;
  bool saw_writer_ = false;
  std::map<uint64_t, Hitch> hitches_;
  uint64_t first_open_frame_ = 0;  // Whether it was late may yet be judged anew.
};

}  // namespace drawmeter::report
