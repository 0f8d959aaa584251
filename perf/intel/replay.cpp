#include "perf/intel/replay.h"

#include <algorithm>

#include "perf/intel/builtin.h"
#include "perf/intel/oa.h"
#include "perf/selection.h"
#include "perf/xml_file.h"

namespace drawmeter::perf::intel {
namespace {

// The recorded set if a metric file has it, and what the built-in set can make of its reports.
std::vector<SetText> sets_for(const RecordingHeader& header, std::vector<SetText> sets,
                              std::vector<Error>& notices) {
  const Generation generation = header.chip.generation();
  if (header.uuid == builtin_uuid) return {builtin_set(generation)};
  std::erase_if(sets, [&](const SetText& set) { return set.name != header.set_name; });
  const std::string name = in_quotes(header.set_name);
  if (sets.empty()) {
    notices.push_back({"no metric file has the recorded set " + name +
                           ", so only the built-in counters can be read",
                       std::string("name the file with --metrics; ") + get_metrics_remedy});
  } else if (sets.front().uuid != header.uuid) {
    notices.push_back(
        {"the set " + name + " was recorded with other registers than the file's",
         "some counters may be wrong; use the metric file of the recorder's release"});
  }
  sets.push_back(builtin_set(generation, header.set_name == "RenderBasic"));
  return sets;
}

}  // namespace

Result<std::unique_ptr<Replay>> Replay::open(RecordingReader::Input input,
                                             const SamplerRequest& request,
                                             std::vector<Error>& notices) {
  Result<RecordingReader> reader = RecordingReader::open(std::move(input));
  if (!reader) return reader.error();
  const RecordingHeader& header = reader->header();
  Result<std::vector<SetText>> sets = find_metric_sets(header.chip, request.metrics, notices);
  if (!sets) return sets.error();
  const Metrics metrics(sets_for(header, std::move(*sets), notices), stream_read_path(header.chip),
                        notices);
  Result<Plan> plan = metrics.plan(request.names, notices);
  if (!plan) return plan.error();
  return std::make_unique<Replay>(std::move(*reader), std::move(*plan));
}

Replay::Replay(RecordingReader reader, Plan plan)
    : reader_(std::move(reader)),
      plan_(std::move(plan)),
      clock_{1e9 / reader_.header().chip.timestamp_hz, reader_.header().chip.timestamp_bits,
             reader_.clocks()},
      decoder_(reader_.header().chip, plan_.slots) {}

Result<void> Replay::read(const Sink& sink) {
  constexpr int records_at_a_time = 4096;
  for (int count = 0; count < records_at_a_time && !ended_; ++count) {
    const Result<std::optional<Record>> record = reader_.next();
    ended_ = !record || !*record;
    if (!record) return record.error();
    if (reader_.clocks() && decoder_.needs_clock()) decoder_.clock_was(reader_.clocks()->ticks);
    if (*record) decoder_.take(**record, sink);
  }
  return {};
}

}  // namespace drawmeter::perf::intel
