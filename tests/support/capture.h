// A capture as docs/capture.md describes it, read without any of the product's code.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/text.h"

namespace drawmeter::test {

struct Row {
  uint64_t draw_start, draw_end, frame, batch, batch_size, renderpass, event_index, event_count;
  std::string type;
  uint64_t count;
  std::string vs, tcs, tes, gs, fs, cs, ms, ts;
  double idle_us, time_us;
  uint64_t queue;
  Words flags;
  std::string label, name, target;
  std::map<std::string, std::string> counters;
  Words cells;  // As written.

  bool has_flag(const std::string& flag) const;
};
using Rows = std::vector<Row>;
std::ostream& operator<<(std::ostream& stream, const Row& row);

struct QueueInfo {
  std::string api, device, driver;
  double tick_ns;
  bool tiler, calibrated;
  std::vector<std::pair<uint64_t, uint64_t>> clock_pairs;
  std::string readback;  // Empty in the capture of an older version.
};

// The .json file.
struct Metadata {
  int format;
  bool complete;
  uint64_t rows, frames;
  std::map<std::string, uint64_t> unmeasured;
  std::string options, mode, program;
  int pid;
  Words command;
  std::vector<QueueInfo> queues;
  std::string frame_kind;                         // Empty in the capture of an older version.
  std::map<uint64_t, std::string> frame_windows;  // By first frame.
  uint64_t start_ns, calls_dropped;
  std::optional<bool> vsync;
  std::map<std::string, std::string> threads;
};

struct Capture {
  Rows rows;
  std::optional<Metadata> metadata;

  Rows rows_of_type(const std::string& type) const;
  // All but the rows that hold no event, such as `pass begin`.
  Rows event_rows() const;
  // Each once, in rising order.
  std::vector<uint64_t> frames() const;
  uint64_t events() const;
  uint64_t unmeasured_events() const;
};

// Both fail the test if the capture breaks a rule of capture_rules.h.
// A file needs its .json beside it, and may be a .zst. Its .calls file is checked too.
Capture read_capture(const std::string& path);
Capture parse_capture(const std::string& csv, const std::optional<Metadata>& metadata = {});

Metadata read_metadata(const std::string& capture_path);

// One member of every item, as in column(capture.rows, &Row::frame).
template <typename Item, typename Value>
std::vector<Value> column(const std::vector<Item>& items, Value Item::*member) {
  std::vector<Value> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(item.*member);
  return values;
}

}  // namespace drawmeter::test
