// Begins and ends a command buffer's counter queries wherever Vulkan allows them.
#pragma once

#include <vector>

#include "layer/vulkan/counters/counter_queries.h"
#include "measure/model/queries.h"

namespace drawmeter::vulkan {

class Device;
struct QueryKind;

// A query begins only when work comes, and lasts until something ends it. Whatever ends queries
// cannot fail, and is called also after the recording has been given up.
class CommandQueryWriter final : public QueryWriter {
 public:
  CommandQueryWriter(Device& device, VkCommandBuffer commands, uint32_t family, bool secondary)
      : device_(device), commands_(commands), family_(family), secondary_(secondary) {}

  // The buffer begins anew, with no counters.
  void reset() {
    slots_.clear();
    place_ = {};
    has_graphics_pipeline_ = false;
  }
  // Returns this if the recording is to have counters. `inherited` is null for a primary.
  QueryWriter* start(CounterQueries& queries, const VkCommandBufferInheritanceInfo* inherited);
  // Ends even a query around the whole buffer. It goes before secondaries and the buffer's end.
  void end_all();

  ActiveQueries begin_work(const Item& work) override;
  void cut() override;

  // Before a pass. It is plain if it is one subpass, with no secondaries, and is never suspended.
  void approach_pass(bool plain);
  void enter_subpass(uint32_t view_mask);
  // Before the command that ends the pass.
  void leave_pass();

  // Only one query of a type can be open (VUID-vkCmdBeginQuery-queryPool-01922), and the
  // program's has the right of way.
  void note_program_query(VkQueryPool pool, bool open);
  void note_graphics_pipeline() { has_graphics_pipeline_ = true; }
  void forbid(bool forbidden);

 private:
  // The state of one source.
  struct Slot {
    const QueryKind* kind = nullptr;  // Of the open query, if there is one.
    QueryRun query{};
    bool has_work = false;
    bool holds_pass = false;  // It began before the pass that is now open.
    bool yields = false;
    bool exhausted = false;
  };

  struct Place {
    uint64_t frame = 0;
    uint32_t views = 1;
    bool in_pass = false;
    bool may_hold_pass = false;
    bool forbidden = false;
  };

  QueryKind* kind_for(size_t source, EventType work) const;
  bool may_hold(const QueryKind& kind, const Item& work) const;
  static bool is_pinned(const Slot& slot);
  void begin(size_t source, QueryKind& kind);
  void end(size_t source);

  Device& device_;
  VkCommandBuffer commands_;
  const uint32_t family_;
  const bool secondary_;
  CounterQueries* queries_ = nullptr;
  std::vector<Slot> slots_;  // By source; none if the recording has no counters.
  Place place_;
  bool has_graphics_pipeline_ = false;
};

}  // namespace drawmeter::vulkan
