// The names of the events that a generation's counters can count.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "perf/adreno/groups.h"

namespace drawmeter::perf::adreno {

struct Event {
  std::string block;  // As in "SP", for either pipe.
  std::string name;   // As in "SP_BUSY_CYCLES".
  uint32_t selector;
};

struct NamedCountable {
  std::string name;  // As in "PERF_SP_BUSY_CYCLES" and "PERF_BV_SP_BUSY_CYCLES".
  Countable countable;
};

class Countables {
 public:
  // The built-in ones, and `more`. Where both have a name, the built-in selector stands.
  Countables(Generation generation, std::span<const Event> more);

  // Group by group.
  const std::vector<NamedCountable>& all() const { return all_; }
  // `name` is one of those, or a group and any selector, as in "PERF_SP_45". It may lack "PERF_".
  std::optional<NamedCountable> find(std::string_view name) const;

 private:
  void add(const Group& group, std::string_view name, uint32_t selector);

  Generation generation_;
  std::vector<NamedCountable> all_;
  std::map<std::string, size_t> by_key_;
};

}  // namespace drawmeter::perf::adreno
