// Keeps what ended the frames, for the sidecar.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "measure/model/sink.h"

namespace drawmeter {

// Plain logic: its owner locks it.
class FrameLog {
 public:
  static constexpr uint64_t no_window = 0;

  // Numbers the window, if this is its first present.
  void note_present(uint64_t window);
  // A captured frame has ended.
  void add(uint64_t frame, FrameKind kind, uint64_t window);

  std::optional<FrameKind> commonest_kind() const;
  // Those added since the last call.
  std::vector<FrameWindows> take_windows() { return std::exchange(runs_, {}); }

 private:
  std::array<uint64_t, frame_kind_names.size()> frames_of_kind_{};
  std::vector<uint64_t> windows_;
  std::vector<FrameWindows> runs_;
  uint64_t frames_listed_ = 0;
};

}  // namespace drawmeter
