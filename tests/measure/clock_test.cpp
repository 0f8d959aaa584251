#include "measure/model/clock.h"

#include "measure/model/drivers.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

constexpr uint64_t wrap = uint64_t{1} << 36;

TEST(Clock, FollowsAnyClockAcrossItsWraps) {
  check_property([] {
    const int bits = *rc::gen::resize(100, rc::gen::inRange(30, 65));
    const uint64_t mask = ~uint64_t{0} >> (64 - bits);
    GpuClock clock(bits, 1);
    uint64_t truth = (mask >> (bits == 64)) - *rc::gen::arbitrary<uint16_t>();
    RC_ASSERT(clock.advance(truth).ticks == truth);
    for (const uint32_t step : *rc::gen::arbitrary<std::vector<uint32_t>>()) {
      truth += step >> 4;
      // The bits beyond the valid ones may be anything.
      const GpuClock::Reading reading = clock.advance(truth | (step % 2 ? ~mask : 0));
      RC_ASSERT(reading.ticks == truth && !reading.stepped_back);
    }
  });
}

TEST(Clock, AStepBackIsNoWrapAndLaterTimesAreRight) {
  GpuClock clock(36, 1);
  clock.advance(1000);
  const GpuClock::Reading back = clock.advance(400);
  EXPECT_TRUE(back.stepped_back);
  EXPECT_EQ(back.ticks, 1000);
  EXPECT_EQ(clock.advance(450).ticks, 1050);
}

TEST(Clock, AnEarlyStampInATiledPassDoesNotLengthenThePass) {
  GpuClock clock(64, 1);
  clock.advance(1000);
  EXPECT_EQ(clock.advance_if_later(400), 1000);
  EXPECT_EQ(clock.advance(1200).ticks, 1200);
}

TEST(Clock, TheCpuTellsHowOftenItWrappedInALongPause) {
  for (const uint64_t pause : {wrap / 3, wrap * 3 / 4, wrap + 5, 3 * wrap - 5}) {
    GpuClock clock(36, 50);
    clock.submitted_at(7);
    clock.advance(100);
    clock.submitted_at(7 + pause * 50 + 1'000'000);
    EXPECT_EQ(clock.advance((100 + pause) % wrap).ticks, 100 + pause);
  }
}

TEST(Clock, PlacesAReadingFromJustBeforeAWrap) {
  GpuClock clock(36, 1);
  clock.advance(wrap - 100);
  clock.advance(50);
  EXPECT_EQ(clock.place(wrap - 10), wrap - 10);
  GpuClock young(36, 1);
  young.advance(50);
  EXPECT_EQ(young.place(wrap - 10), std::nullopt);
}

TEST(Clock, AFloatTickIsMadeExactWhereItCanBe) {
  EXPECT_DOUBLE_EQ(exact_tick_ns(52.083332F) * 19'200'000, 1e9);
  EXPECT_EQ(exact_tick_ns(1), 1);
  EXPECT_EQ(exact_tick_ns(83.1234F), 83.1234F);
}

TEST(Drivers, AreKnownByTheirIdOrElseTheirVendor) {
  EXPECT_TRUE(vulkan_driver_traits(18, 0).tiler);
  EXPECT_TRUE(vulkan_driver_traits(0, 0x13b5).tiler);
  EXPECT_FALSE(vulkan_driver_traits(3, 0x1002).tiler);
}

}  // namespace
}  // namespace drawmeter::test
