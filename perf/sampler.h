// Counters that are sampled over time, for the whole GPU.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "perf/counter.h"
#include "perf/gpu.h"
#include "perf/layout.h"

namespace drawmeter::perf {

// The clock that samples are stamped with: the one that the GPU's timestamp queries read.
struct SampleClock {
  double tick_ns = 1;
  // So many low bits agree with those queries. The sampler extends them, so its ticks never wrap.
  uint32_t valid_bits = 64;

  // The clock and CLOCK_MONOTONIC at one moment, if the sampler can tell.
  struct Origin {
    uint64_t ticks = 0;
    uint64_t cpu_ns = 0;
  };
  std::optional<Origin> origin;

  // A suspend may start the queries' clock anew. This one runs on; see Sample::ahead.
  bool restarts = false;
  // False if its offset from the queries' clock is unknown, so that no row can have a sample.
  bool matches_queries = true;
};

// What the counters did between two readings.
struct Sample {
  uint64_t start = 0;  // Ticks. Samples come in order and never overlap.
  uint64_t end = 0;
  // One per raw value of the layout: how far it advanced, so all of them join by Join::sum. A
  // level, such as a frequency, is given times the sample's length, and its formula divides again.
  std::span<const uint64_t> raws;
  // The hardware context that ran, if the GPU reports it.
  std::optional<uint32_t> context;
  // Readings were lost, or the counters were reset, between `start` and `end`. `raws` is empty.
  bool lost = false;
  // Readings were skipped, but the counters kept counting: `raws` holds, and `context` may not.
  bool interrupted = false;
  // How far `end` is ahead of the queries' clock. It changes only in a lost sample.
  uint64_t ahead = 0;
};

// An open stream of samples. Destroying it undoes all that opening did. One thread uses it at a
// time.
class Sampler {
 public:
  // The sample holds only during the call.
  using Sink = std::function<void(const Sample&)>;

  virtual ~Sampler() = default;

  virtual const Layout& layout() const = 0;
  // Whether a raw value advances with time, as clocks and levels do, and not with work. A row gets
  // of these what fell in its own time, and of the others also what seems to fall in idle time.
  virtual bool follows_time(size_t /*raw*/) const { return false; }
  virtual SampleClock clock() const = 0;
  // The nearest to the one asked for that the hardware and the kernel allow.
  virtual std::chrono::nanoseconds period() const = 0;

  // Delivers the samples that have arrived since the last call, and never waits. It is called every
  // few milliseconds. After an error no more samples come.
  virtual Result<void> read(const Sink& sink) = 0;
};

struct SamplerRequest {
  GpuIdentity gpu;
  std::vector<std::string> names;  // For select(), as CounterRequest::of() gives them.
  std::chrono::nanoseconds period = std::chrono::microseconds(100);
  std::string metrics;  // The `metrics` option; empty for the default folders.
  std::string model;    // For a catalogue only: a GPU that need not be present, such as "a630".
  bool devmem = false;  // The user allows reading the GPU's registers through /dev/mem.
};

struct SampledSource {
  std::string_view name;
  // Ignores the request's names and period. With a model that is not the source's, it is an error.
  Result<Catalogue> (*catalogue)(const SamplerRequest& request);
  // Adds to `notices` what the user should know although sampling goes ahead: the selection's
  // problems, counters left out, a changed period.
  Result<std::unique_ptr<Sampler>> (*open)(const SamplerRequest& request,
                                           std::vector<Error>& notices);
};

}  // namespace drawmeter::perf
