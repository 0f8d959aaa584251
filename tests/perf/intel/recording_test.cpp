// Recordings that the tests make, through `drawmeter sample --from`.
#include <gmock/gmock.h>

#include "tests/perf/intel/made.h"
#include "tests/support/process.h"

namespace drawmeter::test {
namespace {

using testing::HasSubstr;

// Contexts 7, 8, 7 and none, for 1 us each, across the wrap of the reports' clock.
std::string four_samples(uint32_t first_type = 65536) {
  std::string reports = clocks_record(5000, 0x2'ffff'ffe2, first_type);
  uint32_t timestamp = 0xffffffec;
  for (const auto& [threads, context] : {std::pair{0, 7}, {1, 8}, {11, 7}, {111, -1}, {111, -1}}) {
    reports += record(1, report(std::exchange(timestamp, timestamp + 10), threads, context));
  }
  return reports;
}

Outcome sample_from(const std::string& recording, const std::string& arguments = "",
                    const std::string& set = set_xml("Small", counter_xml("N", "A 1 READ"))) {
  const TempFolder folder;
  write_file(folder / "a.rec", recording);
  write_file(folder / "a.xml", metrics_xml(set));
  Words command = split("sample --from a.rec --metrics a.xml " + arguments, ' ');
  command.insert(command.begin(), DRAWMETER);
  return run({.arguments = command, .folder = folder.path()});
}

const std::string heading = "start_ns,end_ns,context,oa:N\n";

TEST(Recordings, EachPairOfReportsIsARowInEitherFormat) {
  for (const std::string& file :
       {recording_header() + four_samples(), recording_header(0x9a49, 4, 4) + four_samples(4)}) {
    const Outcome outcome = sample_from(file);
    EXPECT_EQ(outcome.out,
              heading + "6000,7000,7,1\n7000,8000,8,10\n8000,9000,7,100\n9000,10000,,0\n");
    EXPECT_EQ(outcome.err, "");
  }
}

// As xe-perf-recorder writes it. Its topology counts both slices, but has bitmaps only for one that
// holds all cores. It marks the start with a report that has a value in place of the context.
TEST(Recordings, OneOfALunarLakeIsRead) {
  const std::string topology(
      "\0\0\2\0\10\0\10\0\1\0\1\0\2\0\1\0"
      "\1\177\377\377\377\377\377\377\377\377\0\0\0\0\0\0",
      32);
  const auto wide_report = [](uint64_t id, uint64_t timestamp, uint64_t context, uint64_t last) {
    std::string bytes(576, '\0');
    put(bytes, 0, id);
    put(bytes, 8, timestamp);
    put(bytes, 16, context);
    return record(1, put(bytes, 32 + 63 * 8, last));
  };
  const std::string file = recording_header(0x64a0, 11, 4).substr(0, 360) + record(6, topology) +
                           clocks_record(5000, 0x2'ffff'ffe2, 4) +
                           wide_report(1 << 19, 0x2'ffff'ffec, 7, UINT64_MAX) +
                           wide_report(1 << 25, 0x2'ffff'fff6, 0xc0ffee01, 0) + record(2) +
                           wide_report(1 << 19, 0x3'0000'000a, 7, 1'000'000'000'000);
  const std::string set = set_xml(
      "Small", counter_xml("N", "PEC 63 READ $VectorEngineTotalCount UMUL $GtSlice1 UMUL"), "LNL");
  EXPECT_EQ(sample_from(file, "", set).out,
            heading + "6000,7000,7,56\n7000,9000,7,56000000000000\n");
}

TEST(Recordings, PeriodContextAndDurationChooseTheRows) {
  const std::string file = recording_header() + four_samples();
  EXPECT_EQ(sample_from(file, "--period 2us").out, heading + "6000,8000,,11\n8000,10000,7,100\n");
  EXPECT_EQ(sample_from(file, "--period 1s --context 7").out, heading + "6000,9000,7,101\n");
  EXPECT_EQ(sample_from(file, "--context 0x8,9").out, heading + "7000,8000,8,10\n");
  EXPECT_EQ(sample_from(file, "--duration 1us").out, heading + "6000,7000,7,1\n");
  EXPECT_THAT(sample_from(file, "--context 9").err, HasSubstr("seen: 7 8"));
}

TEST(Recordings, ALostBufferIsARowWithNoValues) {
  const Outcome outcome = sample_from(recording_header() + record(1, report(10, 5)) + record(3) +
                                      record(1, report(30, 0)) + record(1, report(40, 2)));
  EXPECT_EQ(outcome.out, heading + "1000,3000,,\n3000,4000,7,2\n");
  EXPECT_THAT(outcome.err, HasSubstr("samples were lost in 1 row"));
}

TEST(Recordings, ACutOneGivesItsWholeRowsAndSaysSo) {
  const std::string file = recording_header() + four_samples();
  const Outcome outcome = sample_from(file.substr(0, file.size() - 300));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, heading + "6000,7000,7,1\n7000,8000,8,10\n");
  EXPECT_THAT(outcome.err, HasSubstr("a.rec: at byte 1208, the last record is cut short"));
}

TEST(Recordings, EachBadInputIsRefusedWithItsReason) {
  const std::string header = recording_header();
  const std::tuple<std::string, const char*, const char*> cases[] = {
      {"", "", "not a version 1 i915-perf or xe-perf recording"},
      {"draw_start,draw_end\n", "", "not a version 1 i915-perf or xe-perf recording"},
      {header.substr(0, 16), "", "description of the GPU is missing"},
      {header.substr(0, 360), "", "topology is missing"},
      {header + std::string(8, '\0'), "", "a record is corrupt"},
      {header + record(1, "short"), "", "wrong size"},
      {recording_header(0x1234), "", "unknown Intel GPU 0x1234"},
      {recording_header(0x9a49, 5), "", "format 5"},
      {header, "--counters oa:VsThreds", "did you mean 'VsThreads'"},
      {header, "--counters stats", "one sampled source"},
      {header, "--period fast", "bad --period"},
      {header, "--context 1,,2", "bad --context"},
      {header, "--record b.rec", "cannot be used together"},
      {header, "-o a.rec", "write to another file"}};
  for (const auto& [file, arguments, message] : cases) {
    const Outcome outcome = sample_from(file, arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(Recordings, WhatIsWrittenReadsBackForEveryLayout) {
  for (const uint32_t pci_id : {0x0412, 0x1912, 0x7d45, 0x64a0}) {
    intel::Chip chip = chip_of(pci_id);
    chip.topology = {{{0, 0, 7}, {0, 2, 8}, {1, 9, 16}}};
    chip.report_shift = pci_id == 0x7d45;
    std::string file;
    intel::RecordingWriter writer({chip, "Set", "id"}, [&](intel::Bytes bytes) {
      file.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    });
    writer.add({1, bytes_in(std::string(pci_id == 0x64a0 ? 576 : 256, 'x'))});
    intel::RecordingReader reader = value_of(intel::RecordingReader::open(input_of(file)));
    EXPECT_TRUE(reader.header().chip.topology.subslices == chip.topology.subslices);
    EXPECT_EQ(reader.header().chip.timestamp_hz, chip.timestamp_hz);
    EXPECT_EQ(reader.header().set_name, "Set");
    EXPECT_TRUE(value_of(reader.next()));
    EXPECT_FALSE(value_of(reader.next()));
  }
}

}  // namespace
}  // namespace drawmeter::test
