// The metric sets that one GPU has on one read path, and the choice among them.
#pragma once

#include <span>

#include "perf/intel/equation.h"
#include "perf/intel/metric_file.h"
#include "perf/layout.h"

namespace drawmeter::perf::intel {

// How the counters are read: from our own stream, or through the driver's queries.
struct ReadPath {
  std::string source;
  Variables variables;
  SlotSet slots;  // Those that it fills.
};

struct Metric {
  Counter counter;
  Equation equation;
};

// A set with its equations compiled, and with only what is available.
struct MetricSet {
  std::string name;
  std::string description;
  std::string uuid;
  Registers registers;
  std::vector<Metric> metrics;
};

// Nothing if the set is not available. A broken equation adds to `problems`, and takes with it its
// counter, or the set if its registers depend on it.
std::optional<MetricSet> compile_set(const SetText& text, const ReadPath& read_path,
                                     std::vector<std::string>& problems);

// What to program, what to read, and what to make of it.
struct Plan {
  std::string set_name;
  std::string uuid;
  Registers registers;
  std::vector<uint8_t> slots;  // One for each raw value of the layout.
  Layout layout;
};

class Metrics {
 public:
  // The first of `sets` is the default.
  Metrics(std::span<const SetText> sets, const ReadPath& read_path, std::vector<Error>& notices);

  // The sets that the `metrics` option leads to, if any, and then the built-in one.
  static Result<Metrics> load(const Chip& chip, const ReadPath& read_path,
                              const std::string& metrics, std::vector<Error>& notices);

  const Catalogue& catalogue() const { return catalogue_; }

  // The hardware runs one set at a time: the first that is named, or else the one that has the most
  // of the counters.
  Result<Plan> plan(std::span<const std::string> names, std::vector<Error>& notices) const;

 private:
  const Metric* find(const MetricSet& set, CounterId id) const;
  const MetricSet& best_set(std::span<const CounterId> counters) const;

  std::vector<MetricSet> sets_;  // In the order of the catalogue's.
  std::vector<Metric> side_metrics_;
  Catalogue catalogue_;
};

}  // namespace drawmeter::perf::intel
