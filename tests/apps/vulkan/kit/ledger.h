// The scene's own account of what it ran, on stdout, for tests to hold a capture against:
//
//   executed FRAME BATCH PASS TIMES COUNT TYPE
//   hash HEX
//
// Frames, batches and passes are numbered by the rules of docs/capture.md, for boundary=auto.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace scenes {

// What a command buffer holds.
struct Step {
  enum class Kind { event, pass_begin, pass_resumed, pass_end } kind;
  std::string_view type;
  uint64_t count = 0;
  uint64_t times = 1;
};
using Steps = std::vector<Step>;

namespace ledger {

// One call that submits these command buffers.
void submitted(const std::vector<const Steps*>& buffers);
// From now on only end_frame() ends a frame.
void stop_counting_submits();
void end_frame();
void produced(std::span<const std::byte> bytes);
void print_hash();

}  // namespace ledger
}  // namespace scenes
