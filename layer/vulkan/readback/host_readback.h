// Resetting and reading stamps on the host, which adds nothing to the GPU's work.
#pragma once

#include <memory>
#include <vector>

#include "base/os/thread.h"
#include "layer/vulkan/objects/query_set.h"
#include "measure/model/execution.h"

namespace drawmeter::vulkan {

// For buffers that cannot be pending when they are submitted. The queries are reset before the
// submit, so "available" can only mean this execution, and no fence is needed.
class HostReadback {
 public:
  static void reset(const Driver& driver, const QuerySets& sets);
  static void reset(const Driver& driver, QuerySet& set);
  static std::unique_ptr<StampSource> source(const Driver& driver, const QuerySets& sets);

  // The sets are about to run again. Saves the stamps of their last execution, which must be done.
  static void save_unread(const QuerySets& sets);
  // For one set, without its secondaries.
  static void save_unread(QuerySet& set);

  HostReadback(const Driver& driver, QuerySets sets) : driver_(driver), sets_(std::move(sets)) {}

  StampSource::State poll(std::span<uint64_t> stamps, StampSource::Driver driver);

 private:
  StampSource::State read(uint64_t* stamps) const;
  void save();

  const Driver& driver_;
  const QuerySets sets_;
  os::Mutex mutex_;
  std::optional<StampSource::State> outcome_;
  std::vector<uint64_t> saved_;
};

}  // namespace drawmeter::vulkan
