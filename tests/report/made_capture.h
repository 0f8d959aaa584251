// Captures with known content, written without any of the product's code.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace drawmeter::test {

struct MadeRow {
  double us = 10;
  std::string label;
  std::string type = "draw";
  uint64_t count = 3;
  uint32_t fs = 0xf5;
  uint32_t cs = 0;
  uint64_t pass = 0;
  std::string target;
  std::string name;
  std::string flags;
  uint32_t queue = 0;
  double idle_us = 0;
  uint64_t events = 1;
  std::string counters;  // The cells, each after a comma.
};

class MadeCapture {
 public:
  static constexpr uint64_t first_tick = 1'000'000;
  static constexpr uint64_t ticks_per_us = 100;

  // `counters` is the names of the counter columns, each after a comma.
  explicit MadeCapture(const std::string& counters = "");

  MadeCapture& add(uint64_t frame, const MadeRow& row);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::map<uint32_t, uint64_t> ends_;
};

}  // namespace drawmeter::test
