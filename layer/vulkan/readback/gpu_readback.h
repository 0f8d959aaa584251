// Resetting and reading stamps on the GPU, by our own command buffers around the program's.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "layer/vulkan/objects/query_set.h"
#include "layer/vulkan/objects/submit_fence.h"
#include "measure/model/execution.h"

namespace drawmeter::vulkan {

class Device;

// The two buffers go in the same batch as those that they wrap, so they are pending exactly as
// long. A readback is recorded once and submitted again with the same recordings, whenever its
// stamps have been read. The last thing that it writes is a mark in mapped memory, so nobody needs
// a fence, or any call to the driver, to learn that an execution is done.
class GpuReadback {
 public:
  struct Shape {
    VkQueue queue = VK_NULL_HANDLE;
    uint32_t family = 0;
    // Each of ours takes its neighbour's flag. ANV 22.3 silently drops an ordinary buffer that
    // follows a simultaneous-use one in a batch.
    bool first_simultaneous = false;
    bool last_simultaneous = false;
    uint64_t stamps = 0;  // To read back; 0 if it only resets the queries.
    bool stamp_before = false;
    bool stamp_after = false;
    bool resets_host_counters = true;

    bool operator==(const Shape&) const = default;
  };

  // One that is free, or a new one; null if the driver fails. If it reads stamps back, it is taken
  // until its source is destroyed.
  static std::shared_ptr<GpuReadback> take(Device& device, const QuerySets& sets,
                                           const Shape& shape);
  static std::unique_ptr<StampSource> source(std::shared_ptr<GpuReadback> readback, QuerySets sets);

  GpuReadback(const QuerySets& sets, const Shape& shape);

  VkCommandBuffer before() const { return before_.get(); }
  VkCommandBuffer after() const { return after_.get(); }  // May be null.

  // From now on the words are left alone until `fence` has passed.
  void hide_until(std::shared_ptr<SubmitFence> fence) { fence_ = std::move(fence); }
  bool is_done(StampSource::Driver driver) const;
  // Once it is done: the stamps, and the results of the counter queries that it copies.
  void read_stamps(std::span<uint64_t> stamps) const { read_words(0, stamps); }
  std::vector<uint64_t> counter_words() const;
  void release() { taken_ = false; }

 private:
  bool fits(const QuerySets& sets, const Shape& shape) const;
  bool is_stale() const;
  bool record(Device& device, const QuerySets& sets);
  void record_copies(const DeviceTable& next, VkCommandBuffer commands,
                     const QuerySets& sets) const;
  void copy_counters(const DeviceTable& next, VkCommandBuffer commands,
                     const QuerySets& sets) const;
  QueryRun outer_query(uint32_t index) const;
  void read_words(uint64_t first, std::span<uint64_t> into) const;
  uint64_t* words() const { return words_->slab->words + words_->first; }

  const Shape shape_;
  std::vector<std::weak_ptr<QuerySet>> sets_;
  Slabs<QueryPool>::Lease outer_queries_;
  Slabs<HostBuffer>::Lease words_;  // The stamps, the mark, then the counters.
  uint64_t counter_word_count_ = 0;
  OwnCommands::Buffer before_;
  OwnCommands::Buffer after_;
  std::shared_ptr<SubmitFence> fence_;
  std::atomic<bool> taken_{false};
};

}  // namespace drawmeter::vulkan
