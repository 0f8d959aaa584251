#include "layer/gl/counters/counters.h"

#include <algorithm>
#include <utility>

#include "measure/counter_notices.h"

namespace drawmeter::gl {
namespace {

struct SourceMaker {
  std::string_view name;
  QuerySource::Made (*make)(const QuerySource::Setup& setup);
};

QuerySource::Made reject_khr_source(const QuerySource::Setup&) {
  return Error{"it counts only the work of Vulkan devices", "for GL, use counters=gl"};
}

constexpr SourceMaker source_makers[] = {
    {"stats", make_statistics_source},
    {"khr", reject_khr_source},
    {"gl", make_driver_source},
    {"intel", make_intel_source},
};

}  // namespace

bool CounterBatch::fetch() {
  std::vector<std::byte> result;
  for (; fetched_ < queries_.size(); ++fetched_) {
    const Begun& begun = queries_[fetched_];
    const perf::QueryDecoder& decoder = begun.source->decoder();
    result.assign(decoder.result_size(begun.query.set_index), std::byte{});
    const QuerySource::Fetched fetched = begun.source->fetch(begun.query, result);
    if (fetched == QuerySource::Fetched::pending) return false;
    if (fetched == QuerySource::Fetched::lost) result.clear();
    if (readings.size() <= begun.index) readings.resize(begun.index + 1);
    readings[begun.index].add(decoder, begun.query.set_index, result);
  }
  return true;
}

Counters::Counters(Session& session, const Functions& gl, const Capabilities& capabilities,
                   QueryNames& names, const DisplayLists& lists)
    : session_(session), lists_(lists) {
  const perf::CounterRequest requested = requested_counters(session.options());
  for (const SourceMaker& maker : source_makers) {
    // Without stamps there are no rows.
    if (!requested.wants(maker.name) || capabilities.stamp_bits == 0) continue;
    std::vector<Error> notices;
    QuerySource::Made made =
        maker.make({gl, capabilities, names, session, requested.of(maker.name), notices});
    log_notices(maker.name, notices);
    if (!made) log_unavailable(maker.name, made.error());
    if (!made || !*made) continue;
    multiplexes_ |= (*made)->decoder().set_count() > 1;
    slots_.push_back({std::move(*made)});
  }
}

QueueCounters Counters::for_queue() const {
  QueueCounters counters;
  for (const Slot& slot : slots_) counters.add(slot.source->decoder().layout());
  return counters;
}

QueryWriter* Counters::begin_batch() {
  if (multiplexes_) frame_ = session_.frames().current().first;
  return slots_.empty() ? nullptr : this;
}

ActiveQueries Counters::begin_work(const Item& work) {
  ActiveQueries active;
  for (size_t index = 0; index < slots_.size() && !in_display_list_; ++index) {
    Slot& slot = slots_[index];
    if (!slot.open && (slot.open = slot.source->begin(frame_, work))) {
      batch_.add(index, *slot.source, *slot.open);
      active.begun |= 1U << index;
    }
    if (slot.open) active.open |= 1U << index;
  }
  return active;
}

void Counters::cut() {
  if (!lists_.allows_stamp()) return;
  for (Slot& slot : slots_) {
    if (const auto query = std::exchange(slot.open, std::nullopt)) slot.source->end(*query);
  }
}

CounterBatch Counters::end_batch() { return std::exchange(batch_, {}); }

void Counters::after_fetching() {
  if (lists_.in_primitive()) return;
  for (Slot& slot : slots_) slot.source->after_fetching();
}

bool Counters::blocks_other_contexts() const {
  return std::any_of(slots_.begin(), slots_.end(),
                     [](const Slot& slot) { return slot.source->blocks_other_contexts(); });
}

void Counters::before_display_list() {
  cut();
  in_display_list_ = true;
}

void Counters::before_program_query(GLenum target) {
  if (slots_.empty() || !is_statistics_target(target)) return;
  cut();
  for (Slot& slot : slots_) slot.source->before_program_statistics(lists_.compiling());
}

void Counters::before_program_profiling() {
  cut();
  for (Slot& slot : slots_) {
    if (!slot.source->before_program_profiling()) continue;
    log_unavailable(slot.source->decoder().layout().source,
                    {"the program reads the driver's counters for itself, so ours have stopped",
                     "switch its own profiling off"});
  }
}

}  // namespace drawmeter::gl
