// From what the user wrote in `counters=` to the counters of a catalogue.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"
#include "perf/counter.h"

namespace drawmeter::perf {

struct SourceSpec {
  std::string_view name;
  std::string_view meaning;
};

// In the order of their columns.
inline constexpr auto source_specs = std::to_array<SourceSpec>({
    {"stats", "pipeline statistics"},
    {"khr", "the Vulkan driver's counters, through VK_KHR_performance_query"},
    {"gl", "the GL driver's counters, through its performance query or monitor extension"},
    {"intel", "Intel's OA counters, queried for each row"},
    {"oa", "Intel's OA counters, sampled over time"},
    {"adreno", "Adreno's hardware counters, sampled over time"},
});

// The value of `counters=`, parsed.
class CounterRequest {
 public:
  explicit CounterRequest(std::string_view text);

  // The names that follow `source:`, in order. The source's name alone gives an empty one. No names
  // at all means that the source is not wanted.
  std::vector<std::string> of(std::string_view source) const;
  bool wants(std::string_view source) const { return !of(source).empty(); }
  // One for each word that names no source.
  const std::vector<Error>& problems() const { return problems_; }

 private:
  struct Entry {
    std::string_view source;
    std::string name;
  };

  std::vector<Entry> entries_;
  std::vector<Error> problems_;
};

struct Selection {
  // In the order asked for, each once. If these do not fit at once, the user has to be told.
  std::vector<CounterId> counters;
  // The others that `all` brought in. A source takes those that fit, and names the rest with
  // left_out().
  std::vector<CounterId> if_they_fit;
  std::vector<size_t> sets;     // Those named, or the default one, by index.
  std::vector<Error> problems;  // Unknown names, with the nearest matches.

  bool empty() const { return counters.empty() && if_they_fit.empty(); }
};

// A name is a counter, or else a set, or else a group at any depth or by its whole path.
Selection select(const Catalogue& catalogue, std::span<const std::string> names);

// Text from a file or from the user, made fit for a one-line message.
inline std::string in_quotes(std::string_view text) { return "'" + excerpt(text, 100) + "'"; }

// A list for a message, cut short if it is long.
std::string listed_names(const Catalogue& catalogue, std::span<const CounterId> counters,
                         size_t max_named = 12);

// The notice for counters that did not fit.
Error left_out(const Catalogue& catalogue, std::span<const CounterId> counters);

// An Intel GPU has one stream of counters, which `oa` or the driver's queries open.
Error oa_unit_taken_by(std::string_view source);

// What names are compared by: letters in lower case, and digits.
std::string name_key(std::string_view name);

// Up to three of `candidates` that `name` may be a typo for or a part of, the likeliest first.
std::vector<std::string> nearest_names(std::string_view name,
                                       std::span<const std::string> candidates);

}  // namespace drawmeter::perf
