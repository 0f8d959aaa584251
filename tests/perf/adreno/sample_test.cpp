// `drawmeter sample` on the simulated Adreno.
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <thread>

#include "tests/perf/adreno/board.h"
#include "tests/support/csv.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

struct SampleLine {
  uint64_t start_ns, end_ns;
  std::map<std::string, std::string> cells;

  double seconds() const { return static_cast<double>(end_ns - start_ns) / 1e9; }
  bool is_gap() const {
    return std::all_of(cells.begin(), cells.end(), [](const auto& c) { return c.second.empty(); });
  }
};

struct Sampled {
  std::vector<SampleLine> lines;
  std::string err;
};

Words sample_arguments(const std::string& counters, bool devmem, const std::string& period) {
  Words arguments = {"sample", "--counters", counters, "--period", period};
  if (devmem) arguments.emplace_back("--devmem");
  return arguments;
}

// Runs until there are enough lines, however slow the machine is.
Sampled sample_on(const Board& board, const std::string& counters, bool devmem, long lines = 3,
                  const std::string& period = "2ms",
                  const std::function<void(Process&)>& disturb = {}) {
  Process process(board.drawmeter(sample_arguments(counters, devmem, period)));
  if (disturb) disturb(process);
  process.wait_until("enough samples", [&] {
    const std::string out = process.out();
    return std::count(out.begin(), out.end(), '\n') > lines;
  });
  process.signal(SIGINT);
  const Outcome outcome = process.finish();
  if (outcome.status != 0 || contains(outcome.err, "adreno-sim:")) fail(outcome.err);
  expect_all_released(board);
  const std::vector<Words> table = parse_csv(outcome.out);
  Sampled sampled{.err = outcome.err};
  for (const Words& cells : std::span(table).subspan(1, lines)) {
    SampleLine line{std::stoull(cells.at(0)), std::stoull(cells.at(1))};
    for (size_t i = 3; i < cells.size(); ++i) line.cells[table[0].at(i)] = cells[i];
    sampled.lines.push_back(line);
  }
  return sampled;
}

// Returns how many of the lines are gaps.
size_t expect_true_lines(const Sampled& sampled, const Model& model) {
  size_t gaps = 0;
  uint64_t time = sampled.lines.at(0).start_ns;
  for (const SampleLine& line : sampled.lines) {
    EXPECT_EQ(line.start_ns, std::exchange(time, line.end_ns));
    EXPECT_GT(line.end_ns, line.start_ns);
    EXPECT_LT(line.seconds(), patience.count());
    line.is_gap() ? void(++gaps)
                  : expect_values(line.cells, expected_values(model, line.seconds()));
  }
  return gaps;
}

class AdrenoSample : public testing::TestWithParam<Model> {};

TEST_P(AdrenoSample, EveryDerivedCounterIsTrueBeforeAndAfterASuspend) {
  const Model& model = GetParam();
  const Board board(model, {{"SUSPEND_AFTER", "20"}});
  const Sampled sampled = sample_on(board, "adreno", model.needs_devmem(), 28);
  EXPECT_EQ(expect_true_lines(sampled, model), 1);
  EXPECT_FALSE(sampled.lines.front().is_gap());
  EXPECT_FALSE(sampled.lines.back().is_gap());
  EXPECT_THAT(board.log(), Contains("suspend"));
  EXPECT_EQ(contains(sampled.err, "binning pipe"), model.chip == "a740" && model.needs_devmem());
}

INSTANTIATE_TEST_SUITE_P(, AdrenoSample,
                         testing::Values(Model{"a630", "stream"}, Model{"a740", "stream"},
                                         Model{"a630", "sysprof"}, Model{"a740", "sysprof"},
                                         Model{"a630", "kgsl"}, Model{"a740", "kgsl"}),
                         testing::PrintToStringParamName());

TEST(AdrenoSuspend, IsAGapEvenIfTheClockRunsOn) {
  for (const Model& model :
       {Model{"a630", "stream"}, Model{"a630", "sysprof"}, Model{"a630", "kgsl"}}) {
    const Board board(model, {{"SUSPEND_AFTER", "20"}, {"CLOCK_RESTARTS", "0"}});
    EXPECT_EQ(expect_true_lines(sample_on(board, "adreno", model.needs_devmem(), 28), model), 1);
  }
}

// There a late poll is a gap too, since the GPU may have slept.
TEST(AdrenoSuspend, IsAGapOnAKernelThatDoesNotCountThem) {
  const Model model{"a630", "old"};
  const Board board(model, {{"SUSPEND_AFTER", "4"}});
  const Sampled sampled = sample_on(board, "adreno", true, 16);
  EXPECT_THAT(expect_true_lines(sampled, model), AllOf(testing::Ge(1), testing::Lt(16)));
}

TEST(AdrenoStream, AFullFifoIsAGap) {
  const Model model{"a630", "stream"};
  const Board board(model, {{"FIFO_SHIFT", "11"}});
  const Sampled sampled = sample_on(board, "adreno", false, 30, "100us");
  EXPECT_THAT(expect_true_lines(sampled, model), AllOf(testing::Ge(1), testing::Lt(15)));
}

TEST(AdrenoStream, ShrinksItsFifoToWhatTheKernelCanAllocate) {
  const Model model{"a740", "stream"};
  const Board board(model, {{"FREE_MEMORY_SHIFT", "19"}});
  EXPECT_LT(expect_true_lines(sample_on(board, "adreno", false, 5, "100us"), model), 5);
}

TEST(AdrenoStream, NeedsNoSysprof) {
  const Model model{"a740", "stream"};
  const Board board(model, {{"DENY", "sysprof"}});
  EXPECT_EQ(expect_true_lines(sample_on(board, "adreno", false, 10), model), 0);
}

TEST(AdrenoStream, IsPreferredToDevMem) {
  const Board board({"a630", "stream"});
  sample_on(board, "adreno:GPU Frequency", true);
  EXPECT_THAT(board.log(), AllOf(Contains("stream opened"), Not(Contains("/dev/mem opened"))));
}

TEST(AdrenoStream, APeriodThatIsTooShortIsLengthened) {
  const Sampled sampled = sample_on(Board({"a630", "stream"}), "adreno:General", false, 3, "1us");
  EXPECT_THAT(sampled.err, HasSubstr("every 100us"));
  EXPECT_NEAR(sampled.lines[0].seconds(), 100e-6, 2e-9);
}

TEST(AdrenoRaw, ACountableIsReadByNameOrBySelector) {
  const Sampled sampled =
      sample_on(Board({"a740", "stream"}),
                "adreno:PERF_RB_3D_PIXELS+adreno:bv_sp_icl1_misses+adreno:VPC_17", false, 3, "5ms");
  const std::map<std::string, std::string> in_96000_ticks = {
      {"adreno:PERF_RB_3D_PIXELS", "6144000"},
      {"adreno:PERF_BV_SP_ICL1_MISSES", "192000"},
      {"adreno:PERF_VPC_17", "97632000"}};
  EXPECT_EQ(sampled.lines[1].cells, in_96000_ticks);
}

TEST(AdrenoRaw, EveryNamedCountableHasItsOwnRate) {
  for (const std::string chip : {"a630", "a740"}) {
    const SampleLine line = sample_on(Board({chip, "sysprof"}), "adreno:raw", true).lines[1];
    EXPECT_EQ(line.cells.size(), chip == "a630" ? 50 : 58);
    for (const auto& [heading, cell] : line.cells) {
      std::string event = heading.substr(std::string("adreno:PERF_").size());
      if (event.starts_with("CMPDECMP")) event.erase(3, 5);
      EXPECT_NEAR(std::stod(cell) / line.seconds() / per_second(event), 1, 1e-4) << heading;
    }
  }
}

// A second counter in each group, so that the stride of the registers counts too.
TEST(AdrenoRaw, EveryGroupCanBeReached) {
  const std::string main = "CP PC VFD HLSQ VPC CCU TSE RAS UCHE TP SP RB VSC LRZ CMP";
  const std::string binning =
      " BV_CP BV_PC BV_VFD BV_VPC BV_TP BV_SP BV_UFC BV_TSE BV_RAS BV_LRZ BV_HLSQ";
  const std::pair<Model, std::string> cases[] = {
      {{"a630", "sysprof"}, main},
      {{"a740", "sysprof"}, main + " RBBM UFC"},
      {{"a740", "stream"}, main + " RBBM UFC" + binning},
      {{"a740", "kgsl"}, main + " RBBM UFC GBIF" + binning},
      {{"a630", "kgsl"}, main + " RBBM"}};
  for (const auto& [model, groups] : cases) {
    std::string counters;
    for (const std::string& group : split(groups, ' ')) {
      counters.append("+adreno:" + group).append("_200+adreno:" + group).append("_201");
    }
    const SampleLine line = sample_on(Board(model), counters, model.needs_devmem()).lines[1];
    EXPECT_EQ(line.cells.size(), 2 * split(groups, ' ').size());
    for (const auto& [heading, cell] : line.cells) {
      const double per_tick = heading.ends_with("200") ? 1200 : 1201;
      EXPECT_NEAR(std::stod(cell) / line.seconds() / 19.2e6, per_tick, 0.1) << model << heading;
    }
  }
}

TEST(AdrenoRaw, AGroupThatOnlyKgslHasIsLeftOutOnMsm) {
  const Sampled sampled = sample_on(Board({"a740", "stream"}), "adreno:GBIF_3+adreno:SP_3", false);
  EXPECT_THAT(sampled.err, HasSubstr("only Qualcomm's kgsl offers their groups: PERF_GBIF_3"));
  EXPECT_EQ(sampled.lines[0].cells.size(), 1);
}

TEST(AdrenoRayTracing, FitsBesideEveryOtherDerivedCounter) {
  const Model model{"a740", "stream"};
  const SampleLine line =
      sample_on(Board(model), "adreno+adreno:Stalls+adreno:Memory+adreno:Caches+adreno:Ray Tracing",
                false)
          .lines[1];
  const auto per = [](const char* part, const char* whole) {
    return per_second(part) / per_second(whole);
  };
  const char* queries = "SP_RAY_QUERY_INSTRUCTIONS";
  Values expected = expected_values(model, line.seconds());
  expected.merge(a740_optional_values());
  expected.merge(Values{
      {"adreno:% RTU Busy", 100 * per("SP_RTU_BUSY_CYCLES", "SP_BUSY_CYCLES")},
      {"adreno:Box Tests / Ray Query", per("SP_RTU_RAY_BOX_INTERSECTIONS", queries)},
      {"adreno:Triangle Tests / Ray Query", per("SP_RTU_RAY_TRIANGLE_INTERSECTIONS", queries)},
      {"adreno:Avg BVH Fetch Latency",
       per("SP_RTU_BVH_FETCH_LATENCY_CYCLES", "SP_RTU_BVH_FETCH_LATENCY_SAMPLES")},
      {"adreno:% BVH Fetch Stall", 100 * per("SP_SCH_STALL_CYCLES_RTU", "RBBM_STATUS_MASKED")}});
  expect_values(line.cells, expected);
}

// A share of the shader cores' cycles shows how many cores a chip is taken to have.
TEST(AdrenoModels, EachOfMesasHasItsCores) {
  const std::tuple<const char*, const char*, int> models[] = {
      {"a740", "0x43050c01", 6}, {"a740", "0x43051401", 6}, {"a740", "0x43050a00", 6},
      {"a740", "0x43050b00", 6}, {"a740", "0x43030c00", 3}, {"a740", "0x43030b00", 3},
      {"a630", "0x06060300", 3}, {"a630", "0x06020100", 2}, {"a630", "0x06020300", 2},
      {"a630", "0x07002000", 1}, {"a630", "0x07000200", 1}, {"a630", "0x07000400", 1}};
  for (const auto& [chip, id, cores] : models) {
    const Board board({chip, "stream"}, {{"CHIP_ID", id}});
    const double per_core =
        chip == std::string("a630") ? 768e6 : 2 * per_second("RBBM_STATUS_MASKED");
    const double stalled =
        per_second("SP_STALL_CYCLES_TP") +
        (chip == std::string("a740") ? per_second("SP_STALL_CYCLES_TP", true) : 0);
    SCOPED_TRACE(id);
    expect_values(sample_on(board, "adreno:% Texture Fetch Stall", false).lines[1].cells,
                  {{"adreno:% Texture Fetch Stall", 100 * stalled / cores / per_core}});
  }
}

TEST(AdrenoModels, AnUnlistedOneLacksOnlyWhatNeedsItsCores) {
  const Board board({"a740", "stream"}, {{"CHIP_ID", "0x43070000"}});
  const Sampled sampled = sample_on(board, "adreno:% Shaders Busy+adreno:GPU % Utilization", false);
  EXPECT_THAT(sampled.err, AllOf(HasSubstr("0x43070000"), HasSubstr("shader cores")));
  EXPECT_EQ(sampled.lines[1].cells.at("adreno:% Shaders Busy"), "");
  EXPECT_NEAR(std::stod(sampled.lines[1].cells.at("adreno:GPU % Utilization")), 65, 1e-6);
}

TEST(AdrenoModels, ALaterGenerationHasItsCountablesByNumber) {
  for (const std::string kernel : {"stream", "kgsl"}) {
    const Board board({"a740", kernel}, {{"CHIP_ID", "0x44050000"}});
    const Sampled sampled = sample_on(board, "adreno:SP_200+adreno:SP_BUSY_CYCLES", false);
    EXPECT_THAT(sampled.err, HasSubstr("is called 'SP_BUSY_CYCLES'"));
    const SampleLine& line = sampled.lines[1];
    expect_values(line.cells, {{"adreno:PERF_SP_200", 1200 * 19.2e6 * line.seconds()}});
  }
}

TEST(AdrenoUserFormulas, AskForTheirCountersAndGoIntoTheTrace) {
  const Board board({"a630", "stream"});
  Words arguments = {"sample",
                     "--duration",
                     "50ms",
                     "--period",
                     "5ms",
                     "--formula",
                     "mhz=adreno:'GPU Frequency'/1e6",
                     "--formula",
                     "pixels=adreno:RB_3D_PIXELS/time_us"};
  const std::vector<Words> lines = parse_csv(output_of(board.drawmeter(arguments)));
  EXPECT_EQ(lines.at(0), split("start_ns,end_ns,context,adreno:GPU "
                               "Frequency,adreno:PERF_RB_3D_PIXELS,user:mhz,user:pixels",
                               ','));
  EXPECT_NEAR(std::stod(lines.at(1).at(5)), 576, 1e-6);
  EXPECT_NEAR(std::stod(lines.at(1).at(6)), per_second("RB_3D_PIXELS") / 1e6, 0.01);
  arguments.insert(arguments.end(), {"-o", "a.pftrace"});
  output_of(board.drawmeter(arguments));
  EXPECT_THAT(read_file(board.file("/a.pftrace")),
              AllOf(HasSubstr("user:mhz"), HasSubstr("The core clock"), HasSubstr("Raw/RB")));
}

TEST(AdrenoUserFormulas, ABadOneIsRefused) {
  const Board board({"a630", "stream"});
  for (const auto& [formula, message] : {std::pair{"a=adreno:SP_1/", "at its end"},
                                         {"a=count", "no count or event_count"},
                                         {"a=stats:input_vertices", "one sampled source"}}) {
    const Outcome outcome = run(board.drawmeter(
        {"sample", "--counters", "adreno", "--duration", "1ms", "--formula", formula}));
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(AdrenoShortage, CountersThatOthersHoldAreWorkedAround) {
  for (const std::string kernel : {"stream", "kgsl"}) {
    const Board board({"a630", kernel}, {{"BUSY_GROUP", "TSE"}, {"BUSY_COUNTERS", "2"}});
    const Sampled sampled = sample_on(board, "adreno:Geometry", false);
    EXPECT_THAT(sampled.err,
                HasSubstr("group TSE has 2 free counters and 4 are needed, which leaves out "
                          "% Prims Clipped, Average Polygon Area;"));
    EXPECT_EQ(sampled.lines[0].cells.size(), 4);
    EXPECT_NEAR(std::stod(sampled.lines[0].cells.at("adreno:% Prims Trivially Rejected")),
                300.0 / 11, 1e-9);
  }
}

TEST(AdrenoKgsl, WithoutTheHighestClockItsSharesAreEmpty) {
  const Board board({"a630", "kgsl"});
  unlink(board.file("/sys/class/kgsl/kgsl-3d0/gpu_available_frequencies").c_str());
  const Sampled sampled = sample_on(board, "adreno:General", false);
  EXPECT_THAT(sampled.err, HasSubstr("highest clock"));
  EXPECT_EQ(sampled.lines[0].cells.at("adreno:GPU % Utilization"), "");
  EXPECT_NEAR(std::stod(sampled.lines[0].cells.at("adreno:GPU Frequency")), 576e6, 1);
}

TEST(AdrenoKgsl, ALongPeriodDoesNotLetTheGpuSleep) {
  const Model model{"a740", "kgsl"};
  const Board board(model, {{"IDLE_MS", "160"}});
  EXPECT_LT(expect_true_lines(sample_on(board, "adreno", false, 4, "200ms"), model), 4);
}

// On an a630 the counter reads on across it, since the offset takes over what the register had.
TEST(AdrenoKgsl, ASleepThatOnlyTheOffsetShowsIsAGap) {
  const Model model{"a630", "kgsl"};
  const Board board(model, {{"IDLE_MS", "80"}});
  const Sampled sampled = sample_on(board, "adreno", false, 20, "20ms", [](Process& process) {
    process.wait_until("a sample", [&] { return split(process.out(), '\n').size() > 2; });
    process.signal(SIGSTOP);
    std::this_thread::sleep_for(std::chrono::milliseconds(120));
    process.signal(SIGCONT);
  });
  EXPECT_GE(expect_true_lines(sampled, model), 1);
}

TEST(AdrenoKgsl, SamplesNeedNoSubmission) {
  const Model model{"a630", "kgsl"};
  const Board board(model, {{"DENY", "submit"}, {"SUSPEND_AFTER", "5"}, {"CLOCK_RESTARTS", "0"}});
  EXPECT_EQ(expect_true_lines(sample_on(board, "adreno", false, 10), model), 1);
}

void expect_refusal(const Board& board, bool devmem, const char* reason, const char* remedy) {
  Words arguments = sample_arguments("adreno", devmem, "1ms");
  arguments.insert(arguments.end(), {"--duration", "1ms"});
  const Outcome outcome = run(board.drawmeter(arguments));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("drawmeter: adreno: "), HasSubstr(reason),
                                 HasSubstr(remedy), Not(HasSubstr("adreno-sim:"))));
  expect_all_released(board);
}

TEST(AdrenoRefusal, DevMemIsNotOpenedUnlessAskedFor) {
  const Board board({"a630", "sysprof"});
  expect_refusal(board, false, "no counter stream", "--devmem");
  EXPECT_THAT(board.log(), Not(Contains("/dev/mem opened")));
}

TEST(AdrenoRefusal, EachMissingPermissionNamesItsRemedy) {
  const auto denied = [](const char* kernel, const char* what, const char* remedy) {
    expect_refusal(Board({"a630", kernel}, {{"DENY", what}}), true, "permission denied", remedy);
  };
  denied("stream", "node", "group `render`");
  denied("stream", "perfmon", "CAP_PERFMON");
  denied("sysprof", "sysprof", "CAP_SYS_ADMIN");
  denied("sysprof", "mem", "run as root");
  denied("kgsl", "node", "a user who may use the GPU");
  denied("kgsl", "read", "echo 1 > /sys/class/kgsl/kgsl-3d0/perfcounter");
}

TEST(AdrenoRefusal, AnotherProfilersStream) {
  expect_refusal(Board({"a630", "stream"}, {{"DENY", "stream"}}), false, "busy", "other profiler");
}

TEST(AdrenoRefusal, AKgslThatClearsTheCounters) {
  const Board board({"a740", "kgsl"});
  write_file(board.file("/sys/class/kgsl/kgsl-3d0/perfcounter"), "0\n");
  expect_refusal(board, false, "clears the counters", "echo 1 >");
}

TEST(AdrenoRefusal, AnUnknownChip) {
  for (const std::string kernel : {"sysprof", "kgsl"}) {
    const Board board({"a740", kernel}, {{"CHIP_ID", "0x05040001"}});
    expect_refusal(board, true, "chip id 0x5040001", "counters=khr");
  }
}

TEST(AdrenoRefusal, WhatALaterGenerationLacks) {
  const Environment a830 = {{"CHIP_ID", "0x44050000"}};
  expect_refusal(Board({"a740", "stream"}, a830), false, "no derived counters", "adreno:SP_1");
  const Board board({"a740", "sysprof"}, a830);
  expect_refusal(board, true, "no counter stream", "newer kernel");
  EXPECT_THAT(board.log(), Not(Contains("/dev/mem opened")));
}

TEST(AdrenoRefusal, NoMemoryForAnyFifo) {
  expect_refusal(Board({"a630", "stream"}, {{"FREE_MEMORY_SHIFT", "8"}}), false, "memory",
                 "fewer counters");
}

TEST(AdrenoRefusal, NoAdreno) {
  const Board board({"a630", "stream"});
  unlink(board.file("/dev/dri/renderD128").c_str());
  expect_refusal(board, true, "no Adreno GPU", "--gpu a630");
}

TEST(AdrenoRefusal, ATimestampThatIsNotTheAlwaysOnCounter) {
  const Board board({"a630", "old"}, {{"TIMESTAMP_FACTOR", "30"}});
  expect_refusal(board, true, "always-on counter", "newer kernel");
}

TEST(AdrenoRefusal, ADeviceTreeThatCannotBeTrusted) {
  using namespace std::string_literals;
  const std::pair<std::string, const char*> cases[] = {
      {"\0\0\0\0\5\0\0\0\0\0\0\0\0\2\0\0"s, "outside the GPU's range"},
      {"\0\0\0\0\5\0\0\4\0\0\0\0\0\4\0\0"s, "are not page-aligned"},
      {"\0\0\0\0\5\0\0"s, "gpu@5000000/reg is missing or malformed"}};
  for (const auto& [reg, reason] : cases) {
    const Board board({"a630", "sysprof"});
    write_file(board.file("/proc/device-tree/soc@0/gpu@5000000/reg"), reg);
    expect_refusal(board, true, reason, "the board's own device tree");
    EXPECT_THAT(board.log(), Not(Contains("/dev/mem opened")));
  }
}

}  // namespace
}  // namespace drawmeter::test
