// A recording in the place of a GPU.
#pragma once

#include <memory>

#include "perf/intel/decoder.h"
#include "perf/intel/metrics.h"
#include "perf/intel/recording.h"
#include "perf/sampler.h"

namespace drawmeter::perf::intel {

class Replay final : public Sampler {
 public:
  // Of the request, only the names and the metric files matter.
  static Result<std::unique_ptr<Replay>> open(RecordingReader::Input input,
                                              const SamplerRequest& request,
                                              std::vector<Error>& notices);
  Replay(RecordingReader reader, Plan plan);

  bool has_ended() const { return ended_; }

  const Layout& layout() const override { return plan_.layout; }
  bool follows_time(size_t raw) const override { return decoder_.follows_time(raw); }
  SampleClock clock() const override { return clock_; }
  // A recording does not say.
  std::chrono::nanoseconds period() const override { return {}; }
  Result<void> read(const Sink& sink) override;

 private:
  RecordingReader reader_;
  const Plan plan_;
  const SampleClock clock_;
  Decoder decoder_;
  bool ended_ = false;
};

}  // namespace drawmeter::perf::intel
