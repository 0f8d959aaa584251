// The parts that need no GPU.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <set>
#include <thread>

#include "perf/adreno/chip_counters.h"
#include "perf/adreno/clock_map.h"
#include "perf/adreno/device_tree.h"
#include "perf/adreno/differencer.h"
#include "perf/adreno/poller.h"
#include "perf/adreno/select_buffer.h"
#include "tests/rigs/adreno_sim/packets.h"
#include "tests/support/files.h"

namespace drawmeter::perf::adreno {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Plan plan_for(const std::string& model, const std::vector<std::string>& names) {
  const Chip chip = *chip_named(model);
  ChipCounters available = *ChipCounters::make(chip, 800e6);
  return available.plan(available.choose(names), unreserved_counters(chip.generation));
}

TEST(AdrenoChips, AreKnownByEitherId) {
  EXPECT_EQ(identify_chip(630, 0x06030001)->cores, 2);
  EXPECT_EQ(identify_chip(0, 0x06060001)->model, "660");
  EXPECT_EQ(identify_chip(0, 0x00ac'06030500)->cores, 2);
  EXPECT_EQ(identify_chip(0, 0x06060201)->model, "644");
  EXPECT_EQ(identify_chip(0, 0x06090000)->cores, 8);
  EXPECT_EQ(identify_chip(0, 0x07030002)->model, "725");
  EXPECT_EQ(identify_chip(0, 0xffff'43050a01)->cores, 6);
  EXPECT_FALSE(identify_chip(540, 0x05040001));
  EXPECT_EQ(identify_chip(0, 0x07000200)->generation, Generation::a6xx);
  EXPECT_EQ(chip_named("X1-85")->cores, 6);
  EXPECT_EQ(chip_named("a32")->generation, Generation::a7xx);
  EXPECT_FALSE(identify_chip(0, 0));
  EXPECT_EQ(chip_named("Adreno 740")->model, "740");
  EXPECT_THAT(chip_named("a830").error().remedy, HasSubstr("a630"));
}

TEST(AdrenoCatalogue, EveryNameIsItsOwnAndTheDefaultSetFits) {
  for (const std::string model : {"a630", "a740"}) {
    const Catalogue catalogue = ChipCounters::make(*chip_named(model), 0)->catalogue();
    std::set<std::string> keys;
    for (const Counter& counter : catalogue.counters) {
      EXPECT_TRUE(keys.insert(name_key(counter.name)).second) << counter.name;
      const bool is_share =
          counter.name.find('%') != std::string::npos || counter.name.ends_with("Utilization");
      EXPECT_EQ(counter.unit == Unit::percent, is_share) << counter.name;
    }
    EXPECT_TRUE(plan_for(model, {""}).notices.empty());
  }
}

TEST(AdrenoAssignment, SharesACountableAndSkipsTheKernelsCounters) {
  const std::vector<std::string> names = {"% Time ALUs Working", "% Time EFUs Working",
                                          "SP_BUSY_CYCLES", "GPU Frequency"};
  const auto selects = [&](const char* model) {
    std::vector<uint32_t> registers;
    for (const Slot& slot : plan_for(model, names).slots)
      registers.push_back(slot.select_register());
    return registers;
  };
  EXPECT_THAT(selects("a630"), ElementsAre(0x8d1, 0xae11, 0xae12, 0xae13));
  EXPECT_THAT(selects("a740"), ElementsAre(0x8d1, 0xae80, 0xae81, 0xae82));
}

TEST(AdrenoAssignment, AFullGroupIsNamedWithWhatFits) {
  const Plan plan = plan_for("a630", {"VSC_1", "VSC_2", "VSC_3", "CP_2"});
  EXPECT_EQ(plan.layout.columns.size(), 3);
  ASSERT_EQ(plan.notices.size(), 1);
  EXPECT_EQ(plan.notices[0].text(),
            "group VSC has 2 free counters and 3 are needed, which leaves out PERF_VSC_3; ask for "
            "those in another run (these fit: PERF_VSC_1, PERF_VSC_2)");
}

TEST(AdrenoAssignment, ACounterThatDoesNotFitTakesNothing) {
  const Plan plan = plan_for("a630", {"LRZ_1", "LRZ_2", "LRZ_3", "% LRZ Pixel Killed", "LRZ_4"});
  EXPECT_EQ(plan.layout.columns.back().counter.name, "PERF_LRZ_4");
}

Value value_of(const char* model, const char* name, const std::vector<uint64_t>& raws) {
  std::vector<Value> values(raws.size());
  std::transform(raws.begin(), raws.end(), values.begin(), Value::integer);
  return plan_for(model, {name}).layout.columns.at(0).formula(values);
}

TEST(AdrenoFormulas, KeepSmallRatiosAndCreditOnlyPossiblePercentages) {
  const auto clipped = [](uint64_t part, uint64_t whole) {
    return value_of("a630", "% Prims Clipped", {part, whole, 1920});
  };
  EXPECT_EQ(clipped(1, 400), Value::floating(0.25));
  EXPECT_EQ(clipped(101, 100), Value::floating(100));
  EXPECT_EQ(clipped(150, 100), Value());
}

TEST(AdrenoFormulas, ShadersBusyFallsBackOnTheTexturePipes) {
  // The raw values are RBBM's, TP's, SP's, and the ticks.
  EXPECT_EQ(value_of("a740", "% Shaders Busy", {100, 300, 600, 1920}), Value::floating(50));
  EXPECT_EQ(value_of("a740", "% Shaders Busy", {100, 300, 0, 1920}), Value::floating(25));
}

TEST(AdrenoFormulas, AnIdleGpuReadsZeroAndNoReadingGivesNoValue) {
  for (const std::string model : {"a630", "a740"}) {
    const Layout layout = plan_for(model, {"all"}).layout;
    std::vector<Value> idle(layout.raws.size(), Value::integer(0));
    idle.back() = Value::integer(1920);
    for (const Column& column : layout.columns) {
      EXPECT_EQ(column.formula(idle).as_double(), 0) << column.counter.name;
      EXPECT_FALSE(column.formula(std::vector<Value>(idle.size()))) << column.counter.name;
    }
  }
}

TEST(AdrenoPackets, AreThoseThatMesaSubmits) {
  const Plan plan = plan_for("a630", {"CP_BUSY_CYCLES", "SP_ICL1_MISSES", "TP_OUTPUT_PIXELS"});
  const std::vector<uint32_t> words = {0x70268000, 0x4008d101, 2,          0x70268000, 0x48b61001,
                                       10,         0x70268000, 0x40ae1101, 52};
  EXPECT_EQ(select_packets(plan.slots), words);
}

TEST(AdrenoPackets, TheSimulatorNoticesAnyOneWrongBitOfAHeader) {
  const std::vector<uint32_t> words = {0x70268000, 0x48b61001, 10};
  EXPECT_THAT(adreno_sim::decode_packets(words).writes,
              ElementsAre(adreno_sim::RegisterWrite{0xb610, 10, true}));
  for (int bit = 0; bit < 64; ++bit) {
    std::vector<uint32_t> broken = words;
    broken[bit / 32] ^= 1U << bit % 32;
    EXPECT_NE(adreno_sim::decode_packets(broken).fault, "") << bit;
  }
}

TEST(AdrenoClockMap, FollowsADriftingClockWithoutASingleStep) {
  const auto true_ticks = [](uint64_t ns) { return 5000 + ns * 19'201'920 / 1'000'000'000; };
  ClockMap map({0, true_ticks(0)});
  for (uint64_t ns = 1'000'000; ns <= 5'000'000'000; ns += 1'000'000) {
    const uint64_t before = map.ticks_at(ns);
    ASSERT_TRUE(!map.needs_sync(ns) || map.sync({ns, true_ticks(ns)}));
    ASSERT_EQ(map.ticks_at(ns), before);
    ASSERT_NEAR(before, true_ticks(ns), ns < 1'000'000'000 ? 500 : 3);
  }
  EXPECT_FALSE(map.sync({5'300'000'000, 77}));
  EXPECT_EQ(map.ticks_at(5'301'000'000), 77 + 19'200);
}

TEST(AdrenoDifferencer, NeverTakesADifferenceAcrossAReset) {
  Differencer differencer;
  const auto next = [&](Moment moment, uint64_t total) {
    return differencer.next(moment, {&total, 1});
  };
  EXPECT_FALSE(next({1000, 0, true}, 50));
  EXPECT_FALSE(next({1000}, 60));
  EXPECT_THAT(next({1100}, 80)->raws, ElementsAre(30, 100));
  EXPECT_TRUE(next({1200}, 5)->lost);
  EXPECT_TRUE(next({1300, 0, true}, 900)->lost);
  const Sample asleep = *next({10, 1'000'000}, 950);
  EXPECT_TRUE(asleep.lost);
  EXPECT_NEAR(asleep.end - asleep.start, 19'200, 1);
  const Sample awake = *next({30}, 957);
  EXPECT_EQ(awake.start, asleep.end);
  EXPECT_THAT(awake.raws, ElementsAre(7, 20));
}

class AdrenoDeviceTree : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* node : {"soc", "soc/gpu"}) mkdir((root / node).c_str(), 0700);
    set("#address-cells", {2});
    set("#size-cells", {2});
    set("soc/#address-cells", {1});
    set("soc/#size-cells", {1});
    set("soc/gpu/reg", {0x3d00000, 0x40000, 0x3d9e000, 0x1000});
    test::write_file(root / "soc/gpu/compatible", std::string("qcom,kgsl-3d0") + '\0');
  }

  void set(const std::string& property, const std::vector<uint32_t>& cells) const {
    std::string bytes;
    for (const uint32_t cell : cells) {
      for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(cell >> shift);
    }
    test::write_file(root / property, bytes);
  }

  std::string complaint() const {
    const Result<AddressRange> range = find_gpu_registers(root.path());
    return range ? "" : range.error().reason;
  }

  test::TempFolder root;
};

TEST_F(AdrenoDeviceTree, CellsAreTheParentsAndItsRangesApply) {
  EXPECT_EQ(*find_gpu_registers(root.path()), (AddressRange{0x3d00000, 0x40000}));
  set("soc/ranges", {0, 0, 0, 0x1000, 0x3000000, 1, 0x10000000, 0x1000000});
  EXPECT_EQ(*find_gpu_registers(root.path()), (AddressRange{0x1'10d0'0000, 0x40000}));
  set("soc/ranges", {0, 0, 0, 0x3d10000});
  EXPECT_THAT(complaint(), HasSubstr("soc/ranges"));
}

TEST_F(AdrenoDeviceTree, WhatIsMalformedIsNamed) {
  set("soc/gpu/reg", {0x3d00000, 0});
  EXPECT_THAT(complaint(), HasSubstr("soc/gpu/reg"));
  set("soc/#size-cells", {3});
  EXPECT_THAT(complaint(), HasSubstr("soc/#size-cells"));
  set("soc/#address-cells", {});
  EXPECT_THAT(complaint(), HasSubstr("soc/#address-cells"));
}

TEST_F(AdrenoDeviceTree, OnlyAnEnabledNodeOfTheExactNameCounts) {
  test::write_file(root / "soc/gpu/status", "disabled");
  EXPECT_THAT(complaint(), HasSubstr("no node"));
  test::write_file(root / "soc/gpu/status", "okay");
  EXPECT_EQ(complaint(), "");
  test::write_file(root / "soc/gpu/compatible", std::string("qcom,adreno-gmu") + '\0');
  EXPECT_THAT(complaint(), HasSubstr("no node"));
  EXPECT_THAT(find_gpu_registers(root / "absent").error().reason, HasSubstr("no device tree"));
}

TEST(AdrenoPoller, OutlivesAFullHeapAndKeepsWhatItHasRead) {
  struct Starving final : Probe {
    Result<std::optional<Moment>> poll(std::span<uint64_t> totals) override {
      if (++polls > 3) throw std::bad_alloc();
      totals[0] = polls;
      return std::optional(Moment{.ticks = polls});
    }
    uint64_t polls = 0;
  };
  const auto stream =
      start_polling(std::make_unique<Starving>(), 1, std::chrono::microseconds(100));
  ASSERT_TRUE(stream);
  std::vector<uint64_t> seen;
  Result<void> read;
  while (read) {
    std::this_thread::yield();
    read = (*stream)->read([&](const Moment&, auto totals) { seen.push_back(totals[0]); });
  }
  EXPECT_EQ(read.error().reason, "out of memory");
  EXPECT_THAT(seen, ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace drawmeter::perf::adreno
