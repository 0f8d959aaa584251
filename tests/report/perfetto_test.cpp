#include <fmt/core.h>

#include <bit>

#include "report/write/trace_export.h"
#include "tests/report/fixture.h"
#include "tests/support/process.h"
#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

// A packet as protoc prints it: the last value of each field, by its path, as in "11.23".
using Packet = std::map<std::string, std::string>;

std::vector<Packet> decode_with_protoc(const std::string& trace) {
  const CaptureFile file(trace);
  const std::string protoc = require_program("protoc", "protobuf-compiler");
  std::vector<Packet> packets;
  std::string path;
  const std::string decoded = output_of({{"sh", "-c", protoc + " --decode_raw < " + file.path()}});
  for (std::string line : split(decoded, '\n')) {
    if (line == "1 {") packets.emplace_back();
    if (!line.starts_with(' ')) continue;
    line.erase(0, line.find_first_not_of(' '));
    if (line == "}") {
      path.erase(path.rfind('.', path.size() - 2) + 1);
    } else if (line.ends_with('{')) {
      path += line.substr(0, line.find(' ')) + '.';
    } else {
      const size_t colon = line.find(':');
      packets.back()[path + line.substr(0, colon)] = replaced(line.substr(colon + 2), "\"", "");
    }
  }
  return packets;
}

std::vector<Packet> exported(const MadeCapture& capture, const std::string& json) {
  const CaptureFile file(capture.text(), json);
  Reader reader(file.path());
  std::string trace;
  export_trace(reader, {}, [&](std::string_view bytes) { trace += bytes; });
  return decode_with_protoc(trace);
}

// Each slice as "TRACK/OUTER/NAME START-END", in the order of their ends.
Words slices_in(std::vector<Packet> packets) {
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> open;
  Words slices;
  for (Packet& packet : packets) {
    if (packet.contains("60.2")) open[packet["60.1"]] = {{packet["60.2"], ""}};
    if (!packet.contains("11.9") || packet.contains("11.44")) continue;
    auto& stack = open.at(packet["11.11"]);
    if (packet["11.9"] == "1") {
      stack.emplace_back(stack.back().first + '/' + packet["11.23"], packet["8"]);
    } else {
      slices.push_back(
          fmt::format("{} {}-{}", stack.back().first, stack.back().second, packet["8"]));
      stack.pop_back();
    }
  }
  return slices;
}

// Adds field 58, the monotonic clock's id, to a packet of under 125 bytes.
std::string on_monotonic_clock(const std::string& hex) {
  return fmt::format("0a{:02x}{}d00303", hex.size() / 2 + 1, hex.substr(4));
}

// The vectors were encoded by protoc from Perfetto's schema, for its default clock. The first, the
// snapshot of that one clock, is put together from the schema's field numbers.
TEST(Perfetto, WritesTheBytesThatTheSchemaGives) {
  Words packets;
  const auto as_hex = [&](std::string_view bytes) {
    packets.emplace_back();
    for (const unsigned char byte : bytes) packets.back() += fmt::format("{:02x}", byte);
  };
  PerfettoWriter writer(as_hex);
  writer.counter_value(writer.add_counter({"busy", "percent"}), 2000, 2500, 50);
  writer.track(7, "cpu");
  writer.begin_slice(7, 1500, "submit");
  writer.end_slice(7, 1600);
  EXPECT_THAT(
      packets,
      ElementsAre("0a0c32080a040803100010035001",
                  on_monotonic_clock(
                      "0a2340d00f5001a2031b0a0c0a0a08011204627573793825120b0801190000000000000000"),
                  on_monotonic_clock("0a1540c4135001a2030d120b0801190000000000004940"),
                  "0a0c5001e2030708071203637075",
                  on_monotonic_clock("0a1440dc0b50015a0d48015807ba01067375626d6974"),
                  on_monotonic_clock("0a0b40c00c50015a0448025807")));
}

TEST(Perfetto, SlicesNestByFrameLabelAndPassOnTheCpusClock) {
  MadeCapture capture;
  capture.add(0, {.us = 1, .label = "world > sea", .pass = 1, .target = "8x8"});
  capture.add(0, {.us = 5, .type = "copy", .queue = 1});
  capture.add(0, {.us = 2, .label = "world > sky", .pass = 1, .target = "8x8"});
  capture.add(1, {.us = 3, .idle_us = 4});
  const std::vector<Packet> packets = exported(capture, R"({"format": 1, "queues": [
      {"tick_ns": 10, "clock_pairs": [[999900, 49000]]},
      {"tick_ns": 10, "clock_pairs": [[1000000, 70000]]}]})");
  EXPECT_THAT(slices_in(packets),
              testing::UnorderedElementsAre(
                  "GPU queue 0/frame 0 50000-53000", "GPU queue 0/frame 0/world 50000-53000",
                  "GPU queue 0/frame 0/world/pass 8x8 50000-53000",
                  "GPU queue 0/frame 0/world/pass 8x8/sea 50000-51000",
                  "GPU queue 0/frame 0/world/pass 8x8/sea/draw 50000-51000",
                  "GPU queue 0/frame 0/world/pass 8x8/sky 51000-53000",
                  "GPU queue 0/frame 0/world/pass 8x8/sky/draw 51000-53000",
                  "GPU queue 0/frame 1 57000-60000", "GPU queue 0/frame 1/draw 57000-60000",
                  "GPU queue 1/frame 0 70000-75000", "GPU queue 1/frame 0/copy 70000-75000"));
  EXPECT_EQ(packets.at(0).at("6.2"), "3");
  for (const Packet& packet : packets) {
    EXPECT_EQ(packet.at("10"), "1");
    EXPECT_EQ(packet.contains("8"), packet.contains("58"));
  }
}

TEST(Perfetto, TheGpusClockMayDrift) {
  // Over two seconds the CPU's clock gains 2 ms.
  const auto packets = exported(MadeCapture().add(0, {.us = 1e6}), R"({"format": 1, "queues": [
      {"tick_ns": 10, "clock_pairs": [[1000000, 5000], [201000000, 2002005000]]}]})");
  EXPECT_THAT(slices_in(packets), Contains("GPU queue 0/frame 0/draw 5000-1001005000"));
}

// The numbers are those of MeasureUnit in gpu_counter_descriptor.proto.
TEST(Perfetto, ACounterHasItsUnitDescriptionAndGroup) {
  const std::pair<const char*, const char*> units[] = {{"count", "/"},
                                                       {"cycles", "/"},
                                                       {"bytes", "7/"},
                                                       {"nanoseconds", "19/"},
                                                       {"microseconds", "20/"},
                                                       {"percent", "37/"},
                                                       {"ratio", "/"},
                                                       {"hertz", "13/"},
                                                       {"megahertz", "15/"},
                                                       {"per_second", "0/22"},
                                                       {"bytes_per_second", "7/22"},
                                                       {"gigabytes_per_second", "10/22"},
                                                       {"watts", "29/"},
                                                       {"volts", "32/"},
                                                       {"amps", "33/"},
                                                       {"kelvin", "36/"}};
  MadeCapture capture(",oa:Reads");
  capture.add(0, {.counters = ",7"});
  for (const auto& [unit, numbers] : units) {
    std::vector<Packet> packets =
        exported(capture, R"({"format": 1, "counters": {"oa:Reads": {"additive": true,
        "description": "What was read", "group": ["GTI", "Reads"], "unit": ")" +
                              std::string(unit) + "\"}}}");
    std::erase_if(packets, [](const Packet& packet) { return !packet.contains("52.1.1.2"); });
    Packet& packet = packets.at(0);
    EXPECT_EQ(packet["52.1.1.7"] + "/" + packet["52.1.1.8"], numbers) << unit;
    EXPECT_EQ(packet["52.1.1.3"], "What was read");
    EXPECT_EQ(packet["52.1.1.10"], "5");
    EXPECT_EQ(packet["52.1.2.3"], "GTI/Reads");
    EXPECT_EQ(packet["52.1.2.5"], packet["52.1.1.1"]);
  }
}

TEST(Perfetto, ACounterIsDescribedOnceAndCoversOnlyItsRows) {
  MadeCapture capture(",oa:Reads");
  for (const char* cell : {",7", ",8", ",", ",9"}) capture.add(0, {.us = 1, .counters = cell});
  Words specs, samples;
  for (Packet& packet : exported(
           capture,
           R"({"format": 1, "counters": {"oa:Reads": {"unit": "bytes", "additive": true}}})")) {
    if (packet.contains("52.1.1.2")) specs.push_back(packet["52.1.1.2"] + ' ' + packet["52.1.1.7"]);
    if (!packet.contains("52.2.3")) continue;
    const auto value = std::bit_cast<double>(std::stoull(packet["52.2.3"], nullptr, 16));
    samples.push_back(fmt::format("{} at {}", value, packet["8"]));
  }
  EXPECT_THAT(specs, ElementsAre("oa:Reads 7"));
  EXPECT_THAT(samples, ElementsAre("0 at 0", "7 at 1000", "8 at 2000", "0 at 3000", "9 at 4000"));
}

}  // namespace
}  // namespace drawmeter::test
