// Intel's metric files, as text that has not been checked against a GPU yet.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/result.h"
#include "perf/intel/chip.h"

namespace drawmeter::perf::intel {

// As the kernel takes it.
struct Register {
  uint32_t address = 0;
  uint32_t value = 0;
};

// In the order in which the kernel takes them. The files call them NOA, OA and FLEX.
enum RegisterList : uint8_t { mux_list, boolean_list, flex_list };
using Registers = std::array<std::vector<Register>, 3>;

struct CounterText {
  std::string name;
  std::string equation;
  std::string units;
  std::string group;  // Its parts are joined by '/'.
  std::string description;
  bool floating = false;
  std::string availability;
};

struct RegistersText {
  RegisterList list = mux_list;
  std::vector<Register> registers;
  std::string availability;
};

struct SetText {
  std::string name;
  std::string description;
  std::string uuid;
  std::string chipset;
  std::string availability;
  bool for_media = false;  // It is read from another unit, which sees no draws.
  std::vector<CounterText> counters;
  std::vector<RegistersText> registers;
};

// With `only_chipset`, it gives up early, and with no sets, on a file that is for another.
Result<std::vector<SetText>> read_metric_file(const std::string& path,
                                              std::string_view only_chipset = {});

// The sets for `chip` from the file or folder `metrics`, or if that is empty from the XDG data
// folders, where there need be none.
Result<std::vector<SetText>> find_metric_sets(const Chip& chip, const std::string& metrics,
                                              std::vector<Error>& notices);

}  // namespace drawmeter::perf::intel
