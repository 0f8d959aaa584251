#include "measure/record/queue.h"

#include <algorithm>
#include <functional>

namespace drawmeter {

Queue::Queue(QueueInfo info, std::shared_ptr<Sampling> sampling, Tally& tally, RowBudget& budget)
    : info_(std::move(info)), sampling_(std::move(sampling)), tally_(tally), budget_(budget) {}

void Queue::push_label(std::string_view text) {
  auto labels = std::make_shared<Labels>(*labels_);
  labels->push(Labels::Owner::queue, text);
  labels_ = std::move(labels);
}

void Queue::pop_label() {
  auto labels = std::make_shared<Labels>(*labels_);
  labels->pop(Labels::Owner::queue);
  labels_ = std::move(labels);
}

void Queue::push(std::unique_ptr<Execution> execution) {
  const std::lock_guard lock(ring_mutex_);
  ring_.push(std::move(execution));
}

size_t Queue::harvest(const std::atomic<bool>& keep_out_of_driver) {
  const std::lock_guard lock(harvest_mutex_);
  return harvest_locked(keep_out_of_driver ? StampSource::Driver::must_not_be_called
                                           : StampSource::Driver::may_be_called);
}

void Queue::try_harvest() {
  const std::unique_lock lock(harvest_mutex_, std::try_to_lock);
  if (lock) harvest_locked(StampSource::Driver::may_be_called);
}

size_t Queue::harvest_locked(StampSource::Driver driver) {
  size_t count = 0;
  for (Execution* execution = nullptr; (execution = first_pending()); ++count) {
    // A thread was killed while it retired this one.
    if (!execution->source) {
      retire(*execution, Unmeasured::unfinished);
      continue;
    }
    const StampSource::State state = execution->source->poll(execution->stamps, driver);
    if (state == StampSource::State::pending) break;
    execution->disjoint = state == StampSource::State::disjoint;
    if (state == StampSource::State::lost) {
      retire(*execution, Unmeasured::device_lost);
    } else if (std::ranges::all_of(execution->stamps, std::logical_not())) {
      retire(*execution, Unmeasured::blank_stamps);
    } else {
      execution->readings = execution->source->readings();
      execution->waits = execution->source->waits();
      retire(*execution, std::nullopt);
    }
  }
  return count;
}

void Queue::abandon(Unmeasured reason) {
  const std::lock_guard lock(harvest_mutex_);
  while (Execution* execution = first_pending()) retire(*execution, reason);
}

Execution* Queue::first_pending() {
  const std::lock_guard lock(ring_mutex_);
  return harvested_ < ring_.size() ? ring_[harvested_] : nullptr;
}

void Queue::retire(Execution& execution, std::optional<Unmeasured> failure) {
  execution.source.reset();
  if (failure) {
    tally_.count_unmeasured(*failure, execution.events);
    budget_.give_back(execution.rows);
    execution.rows = 0;
    execution.recordings.clear();
  }
  const std::lock_guard lock(ring_mutex_);
  ++harvested_;
}

size_t Queue::pending() const {
  const std::lock_guard lock(ring_mutex_);
  return ring_.size() - harvested_;
}

std::optional<uint64_t> Queue::next_batch() const {
  const std::lock_guard lock(ring_mutex_);
  return harvested_ > 0 ? std::optional(ring_.front()->batch) : std::nullopt;
}

std::unique_ptr<Execution> Queue::take() {
  const std::lock_guard lock(ring_mutex_);
  std::unique_ptr<Execution> execution = ring_.pop();
  --harvested_;
  return execution;
}

uint64_t Queue::oldest_frame() const {
  // In this order, since a submission is in the ring before it ends.
  const uint64_t submitting = submitting_frame_;
  const std::lock_guard lock(ring_mutex_);
  return ring_.empty() ? submitting : std::min(submitting, ring_.front()->frame);
}

}  // namespace drawmeter
