#include "perf/intel/decoder.h"

#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"
#include "tests/support/property.h"

namespace drawmeter::test {
namespace {

namespace slot = intel::slot;

struct Decoded {
  perf::Sample sample;
  std::vector<uint64_t> raws;
};

std::vector<Decoded> decode(const intel::Chip& chip, const std::vector<uint8_t>& slots,
                            const std::string& stream, std::optional<uint64_t> clock = {}) {
  intel::Decoder decoder(chip, slots);
  if (clock) decoder.clock_was(*clock);
  std::vector<Decoded> samples;
  intel::RecordParser parser(bytes_in(stream));
  while (const auto next = parser.next()) {
    EXPECT_TRUE(decoder.take(*next, [&](const perf::Sample& sample) {
      samples.push_back({sample, {sample.raws.begin(), sample.raws.end()}});
    }));
  }
  return samples;
}

struct Place {
  uint32_t pci_id;
  uint8_t slot;
  size_t low_at, high_at;
  uint32_t bits;
};

// Each counter of each layout, written out from the hardware's description.
std::vector<Place> all_places() {
  std::vector<Place> places = {{0x1912, slot::clocks, 12, 0, 32},
                               {0x64a0, slot::clocks, 24, 0, 64},
                               {0x7d45, slot::a + 36, 160, 0, 32},
                               {0x7d45, slot::a + 37, 184, 0, 32}};
  for (size_t i = 0; i < 64; ++i) {
    const auto nth = [i](uint8_t first) { return static_cast<uint8_t>(first + i); };
    const bool wide_on_12_5 = (i >= 4 && i <= 23) || (i >= 28 && i <= 31);
    places.push_back({0x64a0, nth(slot::pec), 32 + 8 * i, 0, 64});
    if (i < 45) places.push_back({0x0412, nth(slot::a), 12 + 4 * i, 0, 32});
    if (i < 36) places.push_back({0x1912, nth(slot::a), 16 + 4 * i, 160 + i, i < 32 ? 40U : 32U});
    if (i < 36)
      places.push_back({0x7d45, nth(slot::a), 16 + 4 * i, 160 + i, wide_on_12_5 ? 40U : 32U});
    for (const uint32_t id : {0x0412, 0x1912, 0x7d45}) {
      if (i < 8) places.push_back({id, nth(slot::b), 192 + 4 * i, 0, 32});
      if (i < 8) places.push_back({id, nth(slot::c), 224 + 4 * i, 0, 32});
    }
  }
  return places;
}

TEST(Reports, EachCounterAdvancesByItsDeltaWhereverItStarts) {
  const std::vector<Place> places = all_places();
  check_property([&] {
    const uint64_t start = *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>());
    const uint64_t step = *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>());
    const bool holds = std::all_of(places.begin(), places.end(), [&](const Place& place) {
      const auto holding = [&](uint64_t value, char filler) {
        std::string bytes(place.bits == 64 ? 576 : 256, filler);
        if (place.bits == 40) put<uint8_t>(bytes, place.high_at, value >> 32);
        return place.bits == 64 ? put(bytes, place.low_at, value)
                                : put<uint32_t>(bytes, place.low_at, value);
      };
      const uint64_t delta = step >> (64 - place.bits);
      intel::Deltas deltas{};
      intel::format_of(intel::platform_of(place.pci_id)->generation)
          .subtract(bytes_in(holding(start, 1)), bytes_in(holding(start + delta, 9)), deltas);
      return deltas[place.slot] == delta;
    });
    RC_ASSERT(holds);
  });
}

TEST(Reports, TheHeaderTellsReasonsContextAndFrequencies) {
  using intel::Generation;
  const auto header = [](Generation generation, uint32_t id, uint32_t context = 7) {
    return intel::read_header(generation, bytes_in(report(0, 0, context, id)));
  };
  EXPECT_TRUE(header(Generation::gen9, 1 << 19).timer);
  EXPECT_TRUE(header(Generation::gen9, 1 << 21).trigger);
  EXPECT_TRUE(header(Generation::gen9, 1 << 22).context_switch);
  EXPECT_FALSE(header(Generation::gen9, 1 << 25).trigger);
  EXPECT_TRUE(header(Generation::gen12, 1 << 25).trigger);
  EXPECT_EQ(header(Generation::gen8, 1 << 25).context, 7);
  EXPECT_EQ(header(Generation::gen8, 1 << 16).context, std::nullopt);
  EXPECT_EQ(header(Generation::gen9, 1 << 16).context, 7);
  EXPECT_EQ(header(Generation::gen12, 0).context, 7);
  EXPECT_EQ(header(Generation::gen12, 1 << 16, 0xffffffff).context, std::nullopt);
  EXPECT_EQ(header(Generation::haswell, ~0U).context, std::nullopt);
  EXPECT_EQ(header(Generation::gen9, 300).unslice_ratio, 300);
  EXPECT_EQ(header(Generation::gen9, 5 << 25 | 2 << 9).slice_ratio, 261);
}

TEST(Decoder, TimestampsJoinTheFullClockAndOutlastTheirWrap) {
  const std::string stream = record(1, report(0xfffffff0, 1)) + record(1, report(0x10, 5, 8));
  for (const uint64_t clock : {0x5'f000'0000, 0x6'1000'0000}) {
    const std::vector<Decoded> samples = decode(chip_of(0x9a49), {slot::a + 1}, stream, clock);
    ASSERT_EQ(samples.size(), 1);
    EXPECT_EQ(samples[0].sample.start, 0x5'ffff'fff0);
    EXPECT_EQ(samples[0].sample.end, 0x6'0000'0010);
    EXPECT_EQ(samples[0].sample.context, 7);
    EXPECT_THAT(samples[0].raws, testing::ElementsAre(4));
  }
}

TEST(Decoder, AClockOfTwiceTheRateLosesNoHalfTicks) {
  intel::Chip chip = chip_of(0x7d45);
  chip.report_shift = 1;
  std::string stream;
  for (uint32_t i = 0; i <= 100; ++i) stream += record(1, report(0xffffff00 + 3 * i, 0));
  const std::vector<Decoded> samples = decode(chip, {slot::time}, stream, 0x1'7fff'0000);
  EXPECT_EQ(samples.front().sample.start, 0x1'7fff'ff80);
  EXPECT_EQ(samples.back().sample.end, 0x1'7fff'ff80 + 150);
}

TEST(Decoder, ALostReportKeepsItsDeltaAndALostBufferHasNone) {
  const std::vector<Decoded> samples =
      decode(chip_of(0x9a49), {slot::a + 1},
             record(1, report(10, 1)) + record(2) + record(1, report(30, 3)) + record(3) +
                 record(1, report(90, 0)) + record(99, "unknown!") + record(1, report(100, 6)));
  ASSERT_EQ(samples.size(), 3);
  EXPECT_TRUE(samples[0].sample.interrupted && !samples[0].sample.lost);
  EXPECT_THAT(samples[0].raws, testing::ElementsAre(2));
  EXPECT_TRUE(samples[1].sample.lost && samples[1].raws.empty());
  EXPECT_FALSE(samples[2].sample.interrupted || samples[2].sample.lost);
  EXPECT_THAT(samples[2].raws, testing::ElementsAre(6));
}

}  // namespace
}  // namespace drawmeter::test
