// What the tests of the layer share.
#pragma once

#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"
#include "tests/support/vulkan_run.h"

namespace drawmeter::test {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

using Numbers = std::vector<uint64_t>;

// first, first + 1, ...
inline Numbers numbers(uint64_t first, size_t count) {
  Numbers values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

MATCHER_P(Flagged, flag, "") { return arg.has_flag(flag); }

// Every event that the scene executed is in a row, once and in its place.
inline void expect_all_measured(const VulkanRun& run) {
  ASSERT_THAT(run.capture.rows, Not(IsEmpty()));
  expect_rows_cover(run.capture, run.statement.events);
  EXPECT_EQ(run.capture.unmeasured_events(), 0);
}

// Names a parameterised test for its words.
inline std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name;
  for (const char c : info.param) {
    if (std::isalnum(c)) {
      name += c;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  return name;
}

}  // namespace drawmeter::test
