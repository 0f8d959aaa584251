// Reading counter cells.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/layer/vulkan/rigs/rig.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline Words cells_of(const Rows& rows, const std::string& heading) {
  Words cells;
  for (const Row& row : rows) cells.push_back(row.counters.at(heading));
  return cells;
}

// Fails the test if the cell is empty.
inline double number_in(const Row& row, const std::string& heading) {
  const std::string& cell = row.counters.at(heading);
  if (cell.empty()) fail(heading + " is empty in " + testing::PrintToString(row));
  return std::stod(cell);
}

// What a rig's GPU did between the row's stamps.
inline Work work_in(const Row& row, const Trace& trace) {
  Work sum{};
  for (const Work& work : trace.work) {
    if (work.kind == "batch" || work.start < row.draw_start || work.start >= row.draw_end) continue;
    sum.ticks += work.ticks;
    sum.items += work.items;
  }
  return sum;
}

inline std::string words_as_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !std::isalnum(c); }, '_');
  return name;
}

inline const Words all_modes = {"draw", "shader", "rt", "batch", "frame"};

}  // namespace drawmeter::test
