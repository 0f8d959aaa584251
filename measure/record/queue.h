// The executions of one Vulkan queue or GL context, from their submission until they are rows.
#pragma once

#include <atomic>
#include <limits>
#include <memory>
#include <optional>

#include "base/os/thread.h"
#include "base/ring.h"
#include "measure/model/execution.h"
#include "measure/model/queue_info.h"
#include "measure/model/tally.h"

namespace drawmeter {

class Sampling;

// Each queue has a ring of its own, so that a stuck queue holds back no other. An execution in the
// ring is first pending; harvesting it takes its stamps and frees what it held of the API's.
class Queue {
 public:
  Queue(QueueInfo info, std::shared_ptr<Sampling> sampling, Tally& tally, RowBudget& budget);

  const QueueInfo& info() const { return info_; }
  // Null unless the queue has sampled counters.
  Sampling* sampling() const { return sampling_.get(); }

  // For the thread that is submitting:
  void push_label(std::string_view text);
  void pop_label();

  // For any thread:
  // Harvests the executions that are done, and returns how many. Once `keep_out_of_driver` is set
  // and another harvest has returned, no call of this one is still in the driver.
  size_t harvest(const std::atomic<bool>& keep_out_of_driver);
  // The same, unless another thread is at it.
  void try_harvest();
  // Gives up on those that are pending.
  void abandon(Unmeasured reason);
  size_t pending() const;
  // Nothing more will be submitted, also by a thread that was killed in the middle of it.
  void close() {
    submitting_frame_ = no_frame;
    closed_ = true;
  }

  // For the collector:
  bool closed() const { return closed_; }
  // The batch number of the execution that take() would return.
  std::optional<uint64_t> next_batch() const;
  std::unique_ptr<Execution> take();
  // The earliest frame of which rows may still come, apart from submissions yet to begin.
  uint64_t oldest_frame() const;

  static constexpr uint64_t no_frame = std::numeric_limits<uint64_t>::max();

 private:
  friend class Submission;

  void push(std::unique_ptr<Execution> execution);
  Execution* first_pending();
  size_t harvest_locked(StampSource::Driver driver);
  void retire(Execution& execution, std::optional<Unmeasured> failure);

  const QueueInfo info_;
  const std::shared_ptr<Sampling> sampling_;
  Tally& tally_;
  RowBudget& budget_;
  std::atomic<bool> closed_{false};
  std::atomic<uint64_t> submitting_frame_{no_frame};
  std::shared_ptr<const Labels> labels_ = std::make_shared<Labels>();
  // The last pass that a measured execution switched to.
  uint64_t pass_serial_ = 0;
  uint64_t pass_number_ = 0;

  // Held while the driver is called; submits only ever try it.
  os::Mutex harvest_mutex_;
  mutable os::Mutex ring_mutex_;
  Ring<Execution> ring_;
  size_t harvested_ = 0;  // So many at the ring's front.
};

}  // namespace drawmeter
