// Turns rows into slices, nested by frame, label and pass. Perfetto and HTML show the same ones.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/analysis/site.h"

namespace drawmeter::report {

// A row that outlives its block.
struct KeptRow {
  uint64_t frame;
  uint64_t pass;
  uint64_t events;
  uint64_t count;
  uint32_t queue;
  Flags flags;
  double start_ns;
  double end_ns;
  double time_ns;
  SharedSite site;
  uint64_t batch;
  // Only for the page:
  uint64_t position = 0;  // In its frame.
  bool is_joined = false;
  std::vector<double> counters;
};

// Makes rows that are alike share their texts.
class RowKeeper {
 public:
  KeptRow keep(const Row& row);

 private:
  std::unordered_map<uint64_t, SharedSite> sites_;
};

enum class SliceKind : uint8_t { frame, label, pass, row };

// On each queue, time never runs backwards and `end` ends the latest open slice.
class SliceSink {
 public:
  virtual ~SliceSink() = default;
  // `row` is the first in the slice.
  virtual void begin(SliceKind kind, std::string_view name, double ns, const KeptRow& row) = 0;
  virtual void end(uint32_t queue, double ns) = 0;
};

class SliceBuilder {
 public:
  explicit SliceBuilder(SliceSink& sink) : sink_(sink) {}

  void add(KeptRow row);
  void finish();

 private:
  struct Level {
    SliceKind kind;
    uint64_t number;  // Of the frame or pass.
    std::string name;
  };
  struct Queue {
    std::vector<KeptRow> waiting;  // A pass's place among the labels is known only at its end.
    std::vector<Level> open;
    std::optional<double> now_ns;
  };

  void emit_waiting(Queue& queue);
  void emit(Queue& queue, const KeptRow& row, size_t labels_outside);
  void descend(Queue& queue, size_t& depth, const KeptRow& row, Level level);
  void close_to(Queue& queue, uint32_t number, size_t depth);

  SliceSink& sink_;
  std::map<uint32_t, Queue> queues_;
};

}  // namespace drawmeter::report
