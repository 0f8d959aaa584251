// Counters, and the catalogue of those that a source offers.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace drawmeter::perf {

enum class Unit : uint8_t {
  count,
  cycles,
  bytes,
  nanoseconds,
  microseconds,
  percent,
  ratio,
  hertz,
  megahertz,
  per_second,
  bytes_per_second,
  gigabytes_per_second,
  watts,
  volts,
  amps,
  kelvin,
};

// As written in the .json, in the order of Unit.
inline constexpr auto unit_names = std::to_array<std::string_view>(
    {"count", "cycles", "bytes", "nanoseconds", "microseconds", "percent", "ratio", "hertz",
     "megahertz", "per_second", "bytes_per_second", "gigabytes_per_second", "watts", "volts",
     "amps", "kelvin"});
static_assert(unit_names.size() == static_cast<size_t>(Unit::kelvin) + 1);

constexpr std::string_view name_of(Unit unit) { return unit_names[static_cast<size_t>(unit)]; }

// Whether the unit is one of amounts, rather than of rates or levels.
constexpr bool is_amount(Unit unit) { return unit <= Unit::microseconds; }

// A counter's place in its catalogue.
using CounterId = uint32_t;

struct Counter {
  std::string name;  // Its column is SOURCE:NAME.
  std::string description;
  Unit unit = Unit::count;
  bool floating = false;
  bool average = false;            // An amount per something, such as bytes per vertex.
  std::vector<std::string> group;  // Nested groups, outermost first.
  CounterId id = 0;                // Given by Catalogue::add().

  // Whether the values of two rows add up to the value of both.
  bool additive() const { return is_amount(unit) && !average; }
};

// The groups of a path such as "GPU/Rasterizer".
std::vector<std::string> group_path(std::string_view path);

// Counters that are meant to be read together. A counter may be in any number of sets.
struct CounterSet {
  std::string name;
  std::string description;
  std::vector<CounterId> counters;
};

struct Catalogue {
  std::string source;             // "stats", "oa", ...
  std::vector<Counter> counters;  // One per name, even if several sets have it.
  std::vector<CounterSet> sets;   // The source's name alone selects the first; with none, `all`.
  bool has_metric_file = false;   // More than the built-in counters are in it.

  CounterId add(Counter counter) {
    counter.id = static_cast<CounterId>(counters.size());
    counters.push_back(std::move(counter));
    return counters.back().id;
  }
};

}  // namespace drawmeter::perf
