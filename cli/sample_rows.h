// Joins samples into the rows of `drawmeter sample`.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "perf/sampler.h"
#include "perf/user_column.h"

namespace drawmeter::cli {

struct SampleRow {
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;
  std::optional<uint32_t> context;  // If no other ran.
  std::vector<perf::Value> cells;   // One for each column, the formulas' last.
};

class SampleRows {
 public:
  struct Setup {
    std::chrono::nanoseconds period{};  // With 0, each sample is a row.
    std::set<uint32_t> contexts;        // Only theirs are kept, unless there are none.
    std::vector<perf::UserColumn> formulas;
  };
  struct Counts {
    uint64_t rows = 0;
    uint64_t gaps = 0;            // Rows that stand for lost samples.
    uint64_t interruptions = 0;   // Samples that span a lost reading.
    std::set<uint32_t> contexts;  // The first few that were seen.
  };
  using Sink = std::function<void(const SampleRow&)>;

  SampleRows(const perf::Sampler& sampler, Setup setup, Sink sink);

  void add(const perf::Sample& sample);
  // Passes on the open row, however short.
  void flush();

  const Counts& counts() const { return counts_; }
  // From the first sample's start to the last one's end.
  std::chrono::nanoseconds covered() const { return std::chrono::nanoseconds(now_ns_ - first_ns_); }

 private:
  void start_clock(const perf::Sample& first);
  uint64_t ns_at(uint64_t ticks) const;
  void take(const perf::Sample& sample);
  void emit(bool has_values);

  const perf::Layout& layout_;
  const Setup setup_;
  const Sink sink_;
  const bool live_;
  const uint64_t shortest_row_ns_;
  perf::SampleClock clock_;
  Counts counts_;
  bool started_ = false;
  uint64_t first_ns_ = 0;
  uint64_t now_ns_ = 0;

  bool open_ = false;
  bool mixed_ = false;
  SampleRow row_;
  uint64_t sampled_ns_ = 0;  // The part of the row that its samples cover.
  std::vector<perf::Value> raws_;
};

}  // namespace drawmeter::cli
