// `drawmeter sample` on the simulated GPU, while another process draws.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/perf/intel/made.h"
#include "tests/perf/intel/simulated.h"
#include "tests/support/csv.h"
#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {
namespace {

using testing::HasSubstr;

uint64_t column_total(const std::string& csv, size_t column = 3) {
  const std::vector<Words> lines = parse_csv(csv);
  uint64_t total = 0;
  for (size_t i = 1; i < lines.size(); ++i) total += std::stoull(lines[i].at(column));
  return total;
}

class Sample : public OnKernel {
 protected:
  Launch launch() const {
    Environment all = knobs;
    all["DIR"] = folder / "gpu";
    return rig(all);
  }
  Command on_gpu(Words words) const {
    Launch rig = launch();
    words.insert(words.begin(), rig.prefix.front());
    add_sanitizer(rig.environment, words[1] != DRAWMETER);
    return {words, rig.environment, folder.path()};
  }
  Command sample(const std::string& arguments) const {
    Words words = split("sample " + arguments, ' ');
    words.insert(words.begin(), DRAWMETER);
    return on_gpu(words);
  }
  static void wait_until_sampling(const Process& sampler) {
    sampler.wait_until("sampling", [&] { return contains(sampler.err(), "sampling oa"); });
  }
  Trace draw(const std::string& arguments = "mixed") const {
    Launch rig = launch();
    rig.validation = false;
    return RigRun(run_without_us(scene(arguments), rig)).trace;
  }
  static Outcome interrupt(Process& process) {
    process.signal(SIGINT);
    return process.finish();
  }
  uint64_t total_by_igt(const std::string& recording) const {
    const std::string reader = require_program("i915-perf-reader", "intel-gpu-tools");
    const std::string text = output_of({{reader, "-c", "VsThreads", folder / recording}});
    uint64_t total = 0;
    for (const std::string& line : lines_with(text, "VsThreads:"))
      total += std::stoull(split(line, ':').back());
    return total;
  }

  TempFolder folder;
  Environment knobs;
};

TEST_P(Sample, SeesAllThatOtherProcessesDrawAndEndsCleanlyAtCtrlC) {
  // IGT's reader cannot take this wrap of the reports' clock.
  knobs["CLOCK_START"] = std::to_string((uint64_t{1} << 32) - 9000);
  Process sampler(sample("--counters oa:VsThreads --period 20us --record a.rec"));
  wait_until_sampling(sampler);
  EXPECT_THAT(names_in(folder / "gpu/sys/class/drm/card0/metrics"), testing::IsEmpty());
  const Trace first = draw(), second = draw("basic");
  const Outcome outcome = interrupt(sampler);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("start_ns,end_ns,context,oa:VsThreads\n"));
  EXPECT_EQ(column_total(outcome.out), vertices_in(first) + vertices_in(second));

  const std::string context = std::to_string(second.of_kind("draw").at(0).context);
  EXPECT_EQ(
      column_total(output_of(sample("--from a.rec --counters oa:VsThreads --context " + context))),
      vertices_in(second));
  output_of(sample("--from a.rec -o a.pftrace"));
  EXPECT_THAT(read_file(folder / "a.pftrace"), HasSubstr("oa:EuActive"));
}

TEST_P(Sample, ReadsTheLayoutsAndClocksOfNewerChips) {
  write_file(folder / "a.xml",
             metrics_xml(set_xml("Small", counter_xml("VsThreads", "PEC 1 READ"), "LNL")));
  output_of(on_gpu({"sh", "-c", ":"}));
  for (const bool xe2 : {false, true}) {
    if (xe2 && !on_xe()) continue;
    const std::string choice =
        std::string("--counters oa:VsThreads") + (xe2 ? " --metrics a.xml" : "");
    knobs["PCI_ID"] = xe2 ? "0x64a0" : "0x7d45";
    Process sampler(sample(choice + " --record a.rec"));
    wait_until_sampling(sampler);
    EXPECT_THAT(sampler.err(), HasSubstr("every 53.3 us"));
    knobs.erase("PCI_ID");
    const Trace trace = draw();
    EXPECT_EQ(column_total(interrupt(sampler).out), vertices_in(trace));
    const std::string replayed = output_of(sample("--from a.rec " + choice));
    EXPECT_EQ(column_total(replayed), vertices_in(trace));
    const std::vector<Words> lines = parse_csv(replayed);
    uint64_t longest_ns = 0;
    for (size_t i = 1; i < lines.size(); ++i) {
      longest_ns =
          std::max<uint64_t>(longest_ns, std::stoull(lines[i][1]) - std::stoull(lines[i][0]));
    }
    EXPECT_NEAR(longest_ns, 53'333, 1);
  }
}

TEST_P(Sample, IgtsReaderAgreesOnOurRecording) {
  Process sampler(sample("--counters oa:VsThreads --record a.rec"));
  wait_until_sampling(sampler);
  const Trace trace = draw();
  EXPECT_EQ(column_total(interrupt(sampler).out), vertices_in(trace));
  EXPECT_EQ(total_by_igt("a.rec"), vertices_in(trace));
}

TEST_P(Sample, ABusyUnitIsNamed) {
  Process sampler(sample("--counters oa"));
  wait_until_sampling(sampler);
  const Outcome second = run(sample("--counters oa"));
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("OA unit is busy"));
  const RigRun program = measure_on(launch(), "counters=oa", scene("basic"));
  expect_exact(program);
  EXPECT_THAT(program.err, HasSubstr("OA unit is busy"));
}

TEST_P(Sample, ThePeriodKeepsToTheLimits) {
  const auto announced = [&](const std::string& period) {
    return run(sample("--counters oa --duration 1ms --period " + period)).err;
  };
  EXPECT_THAT(announced("100us"), HasSubstr("every 53.3 us"));
  EXPECT_THAT(announced("10s"), HasSubstr("every 27306.7 us"));
  EXPECT_THAT(announced("1us"), HasSubstr(on_xe() ? "1667 ns" : "13334 ns"));
  knobs["CAP_PERFMON"] = "1";
  EXPECT_THAT(announced("4us"), HasSubstr("every 3.3 us"));
}

TEST_P(Sample, WithoutPermissionItNamesTheSysctlAndLeavesNoFile) {
  knobs["PARANOID"] = "1";
  const Outcome outcome = run(sample("--counters oa -o a.csv --record a.rec"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("_paranoid=0`, or grant CAP_PERFMON with setpriv"));
  EXPECT_THAT(names_in(folder.path()), testing::ElementsAre("gpu"));
}

INSTANTIATE_TEST_SUITE_P(, Sample, testing::Values("i915", "xe"),
                         [](const auto& info) { return info.param; });

class SampleXe : public Sample {
 protected:
  // The last line's cells, while the sampler poses as another chip.
  Words cells_on(const std::string& pci_id, const std::string& arguments) {
    output_of(on_gpu({"sh", "-c", ":"}));
    knobs["PCI_ID"] = pci_id;
    Process sampler(sample(arguments));
    wait_until_sampling(sampler);
    knobs.erase("PCI_ID");
    draw();
    const Words line = parse_csv(interrupt(sampler).out).at(1);
    return {line.begin() + 3, line.end()};
  }
};

TEST_P(SampleXe, PantherLakeHasTheSlicesAndThreadsOfItsHardwareTable) {
  const std::string counters =
      counter_xml("Slices", "$SliceTotalCount") +
      counter_xml("Threads", "$VectorEngineThreadsCount") + counter_xml("Cores", "$XeCoreMask") +
      counter_xml("Last", "$GtXeCore11") + counter_xml("Time", "GPU_TIME 0 READ 0 UGT");
  write_file(folder / "a.xml", metrics_xml(set_xml("Small", counters, "PTL")));
  EXPECT_THAT(cells_on("0xb080", "--counters oa --metrics a.xml --record a.rec"),
              testing::ElementsAre("2", "10", std::to_string(0x3f3f), "1", "1"));
  const Words replayed =
      parse_csv(output_of(sample("--from a.rec --metrics a.xml --counters oa:Slices"))).at(1);
  EXPECT_EQ(replayed.at(3), "2");
}

TEST_P(SampleXe, AChipNewerThanOurTableGoesByTheKernelsVersion) {
  const Words cells = cells_on("0xd750", "--counters oa:AvgGpuCoreFrequency --record a.rec");
  EXPECT_NEAR(std::stod(cells.at(0)), 1.2e9, 1.2e7);
  const Words replayed =
      parse_csv(output_of(sample("--from a.rec --counters oa:AvgGpuCoreFrequency"))).at(1);
  EXPECT_NEAR(std::stod(replayed.at(3)), 1.2e9, 1.2e7);
}

INSTANTIATE_TEST_SUITE_P(, SampleXe, testing::Values("xe"),
                         [](const auto& info) { return info.param; });

class SampleIgt : public Sample {};

TEST_P(SampleIgt, WeAgreeOnItsRecorderRecording) {
  knobs["WALL_CLOCK"] = "1";
  const std::string program = require_program("i915-perf-recorder", "intel-gpu-tools");
  Process recorder(on_gpu({program, "-m", "RenderBasic", "-o", "igt.rec"}));
  const auto size = [&] {
    return exists(folder / "igt.rec") ? read_file(folder / "igt.rec").size() : 0;
  };
  const auto wait_for_reports = [&] {
    recorder.wait_until("more reports", [&, enough = size() + 16384] { return size() > enough; });
  };
  wait_for_reports();
  const Trace trace = draw();
  wait_for_reports();
  interrupt(recorder);
  EXPECT_EQ(column_total(output_of(sample("--from igt.rec --counters oa:VsThreads"))),
            vertices_in(trace));
  EXPECT_EQ(total_by_igt("igt.rec"), vertices_in(trace));
}

INSTANTIATE_TEST_SUITE_P(, SampleIgt, testing::Values("i915"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace drawmeter::test
