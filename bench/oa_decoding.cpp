// Parsing, decoding and adding up OA reports, with every counter that a report has.
#include <benchmark/benchmark.h>

#include <random>

#include "perf/intel/decoder.h"

namespace drawmeter::perf::intel {
namespace {

// As much as the kernel's buffer holds, so that it does not all sit in the nearest caches.
constexpr size_t stream_bytes = 16 << 20;

std::vector<std::byte> random_stream(const ReportFormat& format) {
  const RecordHeader header{record_type::report, 0,
                            static_cast<uint16_t>(sizeof(RecordHeader) + format.size)};
  std::vector<std::byte> stream(stream_bytes / header.size * header.size);
  std::minstd_rand random(1);
  for (std::byte& byte : stream) byte = static_cast<std::byte>(random());
  for (size_t at = 0; at < stream.size(); at += header.size) {
    std::memcpy(&stream[at], &header, sizeof header);
  }
  return stream;
}

void reports(benchmark::State& state, Generation generation) {
  const std::vector<std::byte> stream = random_stream(format_of(generation));
  std::vector<uint8_t> slots;
  for (uint8_t which = 0; which < slot::count; ++which) {
    if (Decoder::available_slots(generation)[which]) slots.push_back(which);
  }
  Decoder decoder({.platform = {.generation = generation}}, slots);
  std::vector<uint64_t> totals(slots.size());
  int64_t count = 0;
  const Sampler::Sink accumulate = [&](const Sample& sample) {
    uint64_t* total = totals.data();
    for (const uint64_t raw : sample.raws) *total++ += raw;
    ++count;
  };
  while (state.KeepRunning()) {
    RecordParser parser(stream);
    while (const std::optional<Record> record = parser.next()) decoder.take(*record, accumulate);
    benchmark::DoNotOptimize(totals.data());
  }
  state.SetItemsProcessed(count);
}

BENCHMARK_CAPTURE(reports, haswell, Generation::haswell);
BENCHMARK_CAPTURE(reports, gen8_to_12, Generation::gen12);
BENCHMARK_CAPTURE(reports, gen12_5, Generation::gen12_5);
BENCHMARK_CAPTURE(reports, xe2, Generation::xe2);

}  // namespace
}  // namespace drawmeter::perf::intel
