// Writes a Perfetto trace, packet by packet.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

#include "report/read/sidecar.h"

namespace drawmeter::report {

using ByteSink = std::function<void(std::string_view bytes)>;

class PerfettoWriter {
 public:
  struct Annotation {
    std::string_view name;
    std::variant<std::string_view, uint64_t, double> value;
  };
  using CounterId = uint32_t;

  // All times are in CLOCK_MONOTONIC. It writes the trace's first packet at once. The GPU counters
  // are numbered on from `counter_base`.
  explicit PerfettoWriter(ByteSink out, uint32_t counter_base = 0);

  // A track's number is any but 0, which as a parent means none.
  void process_track(uint64_t track, uint64_t pid, std::string_view name);
  void thread_track(uint64_t track, uint64_t pid, uint64_t thread, std::string_view name);
  void track(uint64_t track, std::string_view name, uint64_t parent = 0);

  // Slices that share one of their `flows` are joined by an arrow, from the earlier to the later.
  void begin_slice(uint64_t track, uint64_t ns, std::string_view name,
                   std::span<const Annotation> annotations = {},
                   std::span<const uint64_t> flows = {});
  void end_slice(uint64_t track, uint64_t ns);

  // The clock of a queue read `gpu_ns` at time `ns`. Neither may run backwards.
  static constexpr uint32_t most_gpu_clocks = 64;
  void gpu_clock_reading(uint32_t queue, uint64_t gpu_ns, uint64_t ns);

  // What Perfetto takes for GPU work: a row of its table `gpu_slice`.
  enum class Api : uint8_t { unknown, gl, vulkan };
  struct RenderStage {
    uint64_t queue = 0;  // From `add_gpu_queue`.
    uint64_t start_ns = 0;
    uint64_t end_ns = 0;
    std::string_view name;
    bool draws = false;
    bool computes = false;
    uint64_t batch = 0;
    uint64_t pass = 0;
    std::vector<std::pair<std::string_view, std::string>> details;
  };
  uint64_t add_gpu_queue(std::string_view name, uint64_t pid, Api api);
  void render_stage(const RenderStage& stage);

  // A counter track of lengths of time, each of which holds until the next.
  void duration_track(uint64_t track, std::string_view name, uint64_t parent);
  void duration(uint64_t track, uint64_t ns, double duration_ns);

  // Adds a GPU counter track, with the counter's name, unit, description and group.
  CounterId add_counter(Counter counter);

  // The counter had `value` from `start_ns` to `end_ns`. Its intervals must come in order.
  void counter_value(CounterId id, uint64_t start_ns, uint64_t end_ns, double value);

 private:
  struct CounterTrack {
    Counter counter;
    uint32_t block;
    std::optional<uint64_t> last_ns;  // Nothing until it has been described.
  };

  template <class Fill>
  void packet(std::optional<uint64_t> ns, uint32_t field, const Fill& fill,
              uint32_t sequence_flags = 0);
  void counter_sample(CounterId id, uint64_t ns, double value);

  ByteSink out_;
  uint32_t counter_base_;
  std::string buffer_;
  uint64_t last_interned_ = 0;
  uint64_t last_stage_ = 0;
  std::unordered_map<std::string, uint64_t> stage_ids_;
  std::vector<CounterTrack> counters_;
  std::map<std::vector<std::string>, uint32_t> blocks_;  // By group.
};

}  // namespace drawmeter::report
