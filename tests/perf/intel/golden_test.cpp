// Against Intel's own metric files, and values that IGT's library worked out from them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "perf/intel/builtin.h"
#include "perf/intel/oa.h"
#include "tests/perf/intel/made.h"
#include "tests/support/files.h"

namespace drawmeter::test {
namespace {

std::string intel_file(const std::string& name) {
  if (!exists(INTEL_METRICS)) skip("Intel's metric files are not in " INTEL_METRICS);
  return INTEL_METRICS "/" + name;
}

std::string from_hex(const std::string& text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); i += 2)
    bytes += char(std::stoi(text.substr(i, 2), nullptr, 16));
  return bytes;
}

intel::Chip golden_chip(const nlohmann::json& golden) {
  const nlohmann::json& variables = golden["variables"];
  intel::Chip chip = chip_of(std::stoul(golden["device_id"].get<std::string>(), nullptr, 16));
  chip.topology = intel::Topology::from_blob(bytes_in(from_hex(golden["topology"]))).value();
  chip.revision = variables["SkuRevisionId"];
  chip.timestamp_hz = variables["GpuTimestampFrequency"];
  chip.min_hz = variables["GpuMinFrequency"];
  chip.max_hz = variables["GpuMaxFrequency"];
  chip.report_shift = golden["i915_oa_format"] == 12;
  return chip;
}

using Values = std::map<std::string, perf::Value>;

Values columns_of(const perf::Layout& layout, std::span<const uint64_t> deltas) {
  std::vector<perf::Value> raws;
  for (const uint64_t delta : deltas) raws.push_back(perf::Value::integer(delta));
  Values values;
  for (const perf::Column& column : layout.columns)
    values[column.counter.name] = column.formula(raws);
  return values;
}

Values values_between(const intel::Chip& chip, const intel::Plan& plan,
                      const nlohmann::json& pair) {
  Values values;
  intel::Decoder decoder(chip, plan.slots);
  for (const char* which : {"begin", "end"}) {
    decoder.take({1, bytes_in(from_hex(pair[which]))}, [&](const perf::Sample& sample) {
      values = columns_of(plan.layout, sample.raws);
    });
  }
  return values;
}

void expect_golden(const Values& values, const nlohmann::json& expected) {
  EXPECT_EQ(values.size(), expected.size());
  for (const auto& [name, value] : values) {
    if (value.is_integer()) {
      EXPECT_EQ(value.as_integer(), expected.at(name).get<uint64_t>()) << name;
    } else {
      EXPECT_DOUBLE_EQ(value.as_double(), expected.at(name).get<double>()) << name;
    }
  }
}

TEST(Golden, EveryVectorMatches) {
  for (const std::string name : {"hsw", "sklgt2", "tglgt2", "tglgt2-L3_1", "mtlgt2"}) {
    SCOPED_TRACE(name);
    const auto golden = nlohmann::json::parse(read_file(intel_file("golden/" + name + ".json")));
    const intel::Chip chip = golden_chip(golden);
    const intel::ReadPath read_path = intel::stream_read_path(chip);
    for (const auto& variable : golden["variables"].items()) {
      EXPECT_EQ(read_path.variables.at(variable.key()), variable.value().get<uint64_t>())
          << variable.key();
    }
    std::vector<Error> notices;
    const intel::Metrics metrics =
        value_of(intel::Metrics::load(chip, read_path, intel_file(""), notices));
    const intel::Plan plan =
        value_of(metrics.plan(Words{golden["metric_set"].get<std::string>()}, notices));
    EXPECT_TRUE(notices.empty()) << notices[0].text();
    EXPECT_EQ(plan.uuid, golden["hw_config_guid"].get<std::string>());
    size_t list = 0;
    for (const char* type : {"NOA", "OA", "FLEX"}) {
      EXPECT_EQ(plan.registers[list++].size(), golden["register_counts"][type].get<size_t>());
    }
    const intel::Plan builtin = value_of(metrics.plan(Words{"BuiltIn"}, notices));
    for (const nlohmann::json& pair : golden["cases"]) {
      SCOPED_TRACE(pair["name"].get<std::string>());
      expect_golden(values_between(chip, plan, pair), pair["counters"]);
      if (plan.set_name != "RenderBasic") continue;
      for (const auto& [counter, value] : values_between(chip, builtin, pair)) {
        if (!pair["counters"].contains(counter)) continue;
        // Intel's equations round at other places.
        const double expected = pair["counters"][counter];
        EXPECT_NEAR(value.as_double(), expected, value.is_integer() ? 0 : 0.001) << counter;
      }
    }
  }
}

TEST(Golden, RecordingsGiveTheSameValues) {
  for (const std::string name : {"hsw", "sklgt2", "tglgt2"}) {
    const std::string path = intel_file("golden/" + name);
    std::vector<Error> notices;
    const auto replay =
        value_of(intel::Replay::open(input_of(read_file(path + "-plain.i915perf")),
                                     {.names = {""}, .metrics = intel_file("")}, notices));
    Values values;
    EXPECT_TRUE(replay->read(
        [&](const perf::Sample& sample) { values = columns_of(replay->layout(), sample.raws); }));
    expect_golden(values, nlohmann::json::parse(read_file(path + ".json"))["cases"][0]["counters"]);
  }
}

void expect_every_equation_compiles(const std::string& path, uint32_t pci_id) {
  // A GPU that has everything, so that no counter is passed over.
  intel::ReadPath read_path = intel::stream_read_path(chip_of(pci_id));
  for (auto& variable : read_path.variables) variable.second = 0xff;
  read_path.slots.set();
  std::vector<std::string> problems;
  size_t count = 0;
  for (intel::SetText& set : value_of(intel::read_metric_file(path))) {
    set.for_media = false;
    // A condition may also ask for something to be absent, so each only has to compile.
    const auto make_true = [](std::string& condition) {
      if (!condition.empty()) condition += " 1 OR";
    };
    make_true(set.availability);
    for (intel::CounterText& counter : set.counters) make_true(counter.availability);
    count += intel::compile_set(set, read_path, problems).value().metrics.size();
  }
  EXPECT_THAT(problems, testing::IsEmpty()) << path;
  EXPECT_EQ(count, lines_with(read_file(path), "<counter ").size()) << path;
}

const std::map<std::string, uint32_t> pci_id_of_file = {
    {"acm", 0x56a0}, {"adl", 0x46a6}, {"arl", 0x7d51}, {"bdw", 0x1616}, {"bmg", 0xe20b},
    {"bxt", 0x5a84}, {"cfl", 0x3e92}, {"chv", 0x22b0}, {"dg1", 0x4905}, {"ehl", 0x4571},
    {"glk", 0x3184}, {"hsw", 0x0412}, {"icl", 0x8a52}, {"kbl", 0x5912}, {"lnl", 0x64a0},
    {"mtl", 0x7d45}, {"ptl", 0xb080}, {"rkl", 0x4c8a}, {"skl", 0x1912}, {"tgl", 0x9a49}};

TEST(Golden, EveryEquationOfEveryFileCompiles) {
  for (const std::string name : {"hsw", "sklgt2", "tglgt2", "mtlgt2", "lnl"}) {
    expect_every_equation_compiles(intel_file("oa-" + name + ".xml"),
                                   pci_id_of_file.at(name.substr(0, 3)));
  }
}

TEST(MesasFiles, EveryEquationCompilesAndEachPlatformFindsItsFile) {
  const char* folder = std::getenv("DRAWMETER_TEST_METRICS");
  if (!folder) skip("scripts/test-mesa gets Mesa's files");
  size_t files = 0;
  for (const std::string& name : names_in(folder)) {
    if (!name.starts_with("oa-")) continue;
    ++files;
    intel::Chip chip = chip_of(pci_id_of_file.at(name.substr(3, 3)));
    expect_every_equation_compiles(std::string(folder) + "/" + name, chip.pci_id);
    chip.topology.subslices.push_back({0, 2, 8});
    std::vector<Error> notices;
    EXPECT_FALSE(value_of(intel::find_metric_sets(chip, folder, notices)).empty()) << name;
    EXPECT_TRUE(notices.empty()) << notices[0].text();
  }
  EXPECT_GE(files, 19);
}

}  // namespace
}  // namespace drawmeter::test
