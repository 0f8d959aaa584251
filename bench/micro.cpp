// The core's share of one draw, stage by stage, with no driver.
#include <benchmark/benchmark.h>

#include "base/handle_map.h"
#include "base/ring.h"
#include "measure/output/row_formatter.h"
#include "measure/record/call_site.h"
#include "measure/record/recorder.h"
#include "measure/rows/row_builder.h"

namespace drawmeter {
namespace {

constexpr int64_t draws_a_frame = 2000;

struct FreeStamps final : StampWriter {
  Stamp write_stamp() override { return Stamp::exact; }
};

// As a hook does, it looks its command buffer up for each draw.
std::shared_ptr<const Recording> record_frame(const HandleMap<Recorder>& buffers) {
  FreeStamps stamps;
  const ShaderSet& shaders = ShaderSet::of({0x1a2b3c4d, 0, 0, 0, 0x5e6f7a8b});
  buffers.find(1)->begin({.writer = &stamps});
  buffers.find(1)->begin_pass("1920x1080 RGBA16F+D32 gbuffer");
  for (int i = 0; i < draws_a_frame; ++i) buffers.find(1)->event(EventType::draw, 36, &shaders);
  buffers.find(1)->end_pass();
  return buffers.find(1)->finish();
}

void hook(benchmark::State& state, Mode mode) {
  Recorder recorder(Options{.mode = mode});
  HandleMap<Recorder> buffers;
  buffers.set(1, &recorder);
  while (state.KeepRunningBatch(draws_a_frame)) benchmark::DoNotOptimize(record_frame(buffers));
}
BENCHMARK_CAPTURE(hook, draw, Mode::draw);
BENCHMARK_CAPTURE(hook, frame, Mode::frame);

// The benchmark library and the C library add about 10 frames.
[[gnu::noinline]] void repeat_site(benchmark::State& state, int64_t more_frames) {
  if (more_frames > 0) repeat_site(state, more_frames - 1);
  os::StackWalker walker;
  while (more_frames == 0 && state.KeepRunning()) benchmark::DoNotOptimize(call_site(walker));
  benchmark::ClobberMemory();
}
BENCHMARK_CAPTURE(repeat_site, shallow, 0);
BENCHMARK_CAPTURE(repeat_site, deepest, 48);

void ring(benchmark::State& state) {
  Ring<Execution> executions;
  for (int i = 0; i < 8; ++i) executions.push(std::make_unique<Execution>());
  while (state.KeepRunning()) executions.push(executions.pop());
}
BENCHMARK(ring);

void row_writer(benchmark::State& state) {
  Recorder recorder(Options{});
  HandleMap<Recorder> buffers;
  buffers.set(1, &recorder);
  Execution execution{.recordings = {record_frame(buffers)}};
  execution.stamps.resize(execution.recordings[0]->stamps);

  struct : Sink {
    void add(const Row& row) override { formatter.format(row, 0, lines); }
    void add_run(const RowRun& run) override { formatter.format(run, lines); }
    RowFormatter formatter;
    TextBuffer lines;
  } writer;
  RowBuilder builder({Mode::draw, 0, 36, 52.083}, writer);
  uint64_t ticks = 1'000'000'000;
  while (state.KeepRunningBatch(draws_a_frame)) {
    for (uint64_t& stamp : execution.stamps) stamp = ticks += 90 + ticks % 37;
    builder.add(execution);
    writer.lines.cut_to(0);
    ++execution.frame;
    ++execution.first_pass;
  }
}
BENCHMARK(row_writer);

}  // namespace
}  // namespace drawmeter
