#include "layer/vulkan/commands/query_writer.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "layer/vulkan/device.h"

namespace drawmeter::vulkan {
namespace {

// No query may be open where video coding begins (VUID-vkCmdBeginVideoCodingKHR-None-07232). Older
// headers hide the bit for encoding.
constexpr VkQueueFlags video_queues = 0x20 | 0x40;

}  // namespace

QueryWriter* CommandQueryWriter::start(CounterQueries& queries,
                                       const VkCommandBufferInheritanceInfo* inherited) {
  DeviceCounters& counters = device_.counters;
  if (counters.sources().empty() || !device_.families[family_].wraps ||
      device_.gpu.families[family_].queueFlags & video_queues) {
    return nullptr;
  }
  queries_ = &queries;
  place_.frame = counters.multiplex_frame();
  slots_.resize(counters.sources().size());
  for (size_t source = 0; source < slots_.size(); ++source) {
    // The primary may have such a query open (VUID-vkCmdExecuteCommands-pCommandBuffers-00105).
    slots_[source].yields =
        inherited && inherited->pipelineStatistics != 0 &&
        counters.sources()[source]->query_type() == VK_QUERY_TYPE_PIPELINE_STATISTICS;
    // It must be the buffer's first command (VUID-vkCmdBeginQuery-queryPool-03224).
    QueryKind* kind = kind_for(source, EventType::other);
    if (kind && kind->scope == QueryScope::whole_buffer && counters.allows_whole_buffers(source)) {
      begin(source, *kind);
    }
  }
  return this;
}

ActiveQueries CommandQueryWriter::begin_work(const Item& work) {
  const bool is_event = work.kind == Item::Kind::event;
  ActiveQueries active;
  for (size_t source = 0; source < slots_.size(); ++source) {
    Slot& slot = slots_[source];
    if (!is_pinned(slot) && (is_event || work.kind == Item::Kind::pass_begin)) {
      QueryKind* kind = kind_for(source, work.type);
      if (kind && !may_hold(*kind, work)) kind = nullptr;
      if (kind != slot.kind) end(source);
      if (kind && !slot.kind) begin(source, *kind);
    }
    if (!slot.kind) continue;
    active.open |= 1U << source;
    if (!std::exchange(slot.has_work, true)) active.begun |= 1U << source;
  }
  return active;
}

void CommandQueryWriter::cut() {
  for (size_t source = 0; source < slots_.size(); ++source) {
    if (!is_pinned(slots_[source])) end(source);
  }
}

void CommandQueryWriter::end_all() {
  cut();
  for (size_t source = 0; source < slots_.size(); ++source) end(source);
}

void CommandQueryWriter::approach_pass(bool plain) {
  if (slots_.empty()) return;
  place_.may_hold_pass = plain && device_.session.options().mode >= Mode::rt;
  for (size_t source = 0; source < slots_.size(); ++source) {
    const Slot& slot = slots_[source];
    if (slot.kind && !is_pinned(slot) && !may_hold(*slot.kind, {Item::Kind::pass_begin})) {
      end(source);
    }
  }
}

// A query ends in the subpass in which it began, or outside all (VUID-vkCmdEndQuery-None-07007).
void CommandQueryWriter::enter_subpass(uint32_t view_mask) {
  if (std::exchange(place_.in_pass, true)) cut();
  for (Slot& slot : slots_) slot.holds_pass = slot.kind != nullptr;
  place_.views = std::max(1, std::popcount(view_mask));
}

void CommandQueryWriter::leave_pass() {
  cut();
  for (Slot& slot : slots_) slot.holds_pass = false;
  place_ = {.frame = place_.frame};
}

void CommandQueryWriter::note_program_query(VkQueryPool pool, bool open) {
  if (slots_.empty()) return;
  if (const auto source = device_.counters.conflicting_source(pool)) {
    end(*source);
    slots_[*source].yields = open;
  }
}

void CommandQueryWriter::forbid(bool forbidden) {
  cut();
  place_.forbidden = forbidden;
}

QueryKind* CommandQueryWriter::kind_for(size_t source, EventType work) const {
  const Slot& slot = slots_[source];
  if (slot.yields || slot.exhausted || place_.forbidden) return nullptr;
  return device_.counters.sources()[source]->kind_for(
      {family_, secondary_, place_.frame, work, has_graphics_pipeline_});
}

// Whether a query that begins here may hold the work.
bool CommandQueryWriter::may_hold(const QueryKind& kind, const Item& work) const {
  if (kind.scope == QueryScope::whole_buffer) return false;
  if (work.kind == Item::Kind::pass_begin) {
    return place_.may_hold_pass && kind.scope != QueryScope::subpass;
  }
  return !place_.in_pass || kind.scope != QueryScope::outside_passes;
}

bool CommandQueryWriter::is_pinned(const Slot& slot) {
  return slot.kind && (slot.holds_pass || slot.kind->scope == QueryScope::whole_buffer);
}

void CommandQueryWriter::begin(size_t source, QueryKind& kind) {
  Slot& slot = slots_[source];
  const std::optional<QueryRun> query = queries_->take(source, kind, place_.views);
  if (!query) {
    slot.exhausted = true;
    return device_.counters.report_full_pool(source);
  }
  if (query->pool) device_.next.CmdBeginQuery(commands_, query->pool, query->first, 0);
  slot.kind = &kind;
  slot.query = *query;
  slot.has_work = false;
}

void CommandQueryWriter::end(size_t source) {
  Slot& slot = slots_[source];
  if (!std::exchange(slot.kind, nullptr)) return;
  if (slot.query.pool) device_.next.CmdEndQuery(commands_, slot.query.pool, slot.query.first);
  if (!slot.has_work) queries_->forget_last(source);
}

}  // namespace drawmeter::vulkan
