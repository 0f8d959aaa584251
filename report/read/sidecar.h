// The .json file beside a capture.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace drawmeter::report {

struct ClockPair {
  uint64_t ticks;
  uint64_t monotonic_ns;
};

struct QueueInfo {
  std::string api;
  std::string device;
  std::string driver;
  double tick_ns = 0;  // 0 if unknown.
  bool calibrated = true;
  std::vector<ClockPair> clock_pairs;
};

struct Counter {
  std::string name;
  std::string unit;  // percent, bytes, hertz, nanoseconds, cycles, count, ...; empty if unknown.
  bool additive = true;  // If not, it is a ratio or a level, and is averaged over time.
};

struct Sidecar {
  bool complete = false;
  std::optional<uint64_t> rows;
  std::map<std::string, uint64_t> unmeasured;
  std::string options;
  std::string mode;
  std::string program;
  uint64_t pid = 0;
  std::map<uint32_t, QueueInfo> queues;
  std::map<std::string, Counter> counters;

  // The value of `NAME=VALUE` among the options; empty for a bare `NAME`.
  std::optional<std::string> option(std::string_view name) const;
};

struct FoundSidecar {
  std::optional<Sidecar> sidecar;
  std::string problem;  // Why one that exists was not read.
};

std::string sidecar_path(const std::string& capture_path);

// Throws if the capture has a later format.
FoundSidecar read_sidecar(const std::string& capture_path);

}  // namespace drawmeter::report
