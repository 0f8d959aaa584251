// What the scene `upload-loop` must leave in a .calls file, on any driver.
#pragma once

#include "tests/support/pacing.h"

namespace drawmeter::test::gl {

inline void expect_upload_loop(const VulkanRun& run) {
  EXPECT_THAT(run.out, testing::HasSubstr("the buffer is whole"));
  const Calls calls = calls_of(run).of("glBufferSubData");
  for (uint64_t frame = 0; frame < 12; ++frame) {
    SCOPED_TRACE(frame);
    const Calls uploads = calls.in_frame(frame);
    ASSERT_EQ(uploads.calls(), 2000);
    EXPECT_EQ(uploads.bytes(), 2000 * 64);
    const CallRow longest = std::ranges::max(uploads, {}, &CallRow::ns);
    EXPECT_LT(longest.ns(), 400'000'000);
    if (frame != 4 && frame != 6) continue;
    EXPECT_GT(longest.ns(), 99'000'000);
    EXPECT_FALSE(longest.is_summed());
  }
}

}  // namespace drawmeter::test::gl
