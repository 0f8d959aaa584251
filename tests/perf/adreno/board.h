// A simulated Adreno, and the values that its counters must have.
#pragma once

#include <map>
#include <ostream>
#include <string>

#include "tests/support/process.h"

namespace drawmeter::test {

// A chip and a kernel, as the simulator's knobs name them.
struct Model {
  std::string chip;
  std::string kernel;

  // Whether the backend reads /dev/mem.
  bool needs_devmem() const { return kernel == "sysprof" || kernel == "old"; }
};
std::ostream& operator<<(std::ostream& stream, const Model& model);

class Board {
 public:
  // Knobs are named without their prefix.
  explicit Board(const Model& model, const Environment& knobs = {});

  const Environment& environment() const { return environment_; }
  // The drawmeter command on this board.
  Command drawmeter(const Words& arguments) const;
  // The stand-in for one of the device's files.
  std::string file(const std::string& path) const { return folder_.path() + path; }
  // What the kernel has been asked to do.
  Words log() const { return split(read_file(file("/log")), '\n'); }

 private:
  TempFolder folder_;
  Environment environment_;
};

// By column heading.
using Values = std::map<std::string, double>;

// Every default counter that can be had of `model`, after `seconds` of the simulator's workload.
Values expected_values(const Model& model, double seconds);
// Those that have to be asked for, but for ray tracing's.
Values a740_optional_values();
// How often an event of that workload, such as "SP_PIXELS", happens in a second.
double per_second(const std::string& event, bool binning = false);

// Times are printed to the nanosecond.
inline constexpr double exact = 5e-4;
void expect_values(const std::map<std::string, std::string>& cells, const Values& expected,
                   double tolerance = exact);
// Expects that whatever was set, taken or mapped has been given back.
void expect_all_released(const Board& board);

}  // namespace drawmeter::test
