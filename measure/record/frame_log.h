// Keeps what ended the frames, for the sidecar.
#pragma once

#include <array>
#include <cstdint>
#include <map>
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
  // With `is_default`, what is known of the window stays.
  void set_vsync(uint64_t window, bool vsync, bool is_default);
  // A captured frame has ended.
  void add(uint64_t frame, FrameKind kind, uint64_t window);

  std::optional<FrameKind> commonest_kind() const;
  // Of the window that has presented most.
  std::optional<bool> vsync() const;
  // Those added since the last call.
  std::vector<FrameWindows> take_windows() { return std::exchange(runs_, {}); }

 private:
  struct Presenter {
    uint64_t presents = 0;
    std::optional<bool> vsync;
  };

  Presenter& presenter(uint64_t window);

  std::map<uint64_t, Presenter> presenters_;
  std::array<uint64_t, frame_kind_names.size()> frames_of_kind_{};
  std::vector<uint64_t> windows_;
  std::vector<FrameWindows> runs_;
  uint64_t frames_listed_ = 0;
};

}  // namespace drawmeter
