// A .calls file as docs/cpu.md describes it, read without any of the product's code.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/text.h"

namespace drawmeter::test {

struct CallRow {
  uint64_t start_ns, end_ns;
  std::optional<uint64_t> cpu_ns;
  uint64_t frame, thread;
  std::string kind, call;
  uint64_t bytes;
  std::string name;

  uint64_t ns() const { return end_ns - start_ns; }
  bool is_summed() const { return name.ends_with(" calls"); }
  uint64_t calls() const { return is_summed() ? std::stoull(name) : 1; }
};
std::ostream& operator<<(std::ostream& stream, const CallRow& row);

struct Calls : std::vector<CallRow> {
  // Those whose kind or call is `what`.
  Calls of(const std::string& what) const;
  Calls in_frame(uint64_t frame) const;
  uint64_t ns() const;
  uint64_t bytes() const;
  uint64_t calls() const;
  // Each once, in rising order.
  std::vector<uint64_t> frames() const;
};

// Reads the file beside a capture, and fails the test if it breaks a rule of the format.
Calls read_calls(const std::string& capture_path);

}  // namespace drawmeter::test
