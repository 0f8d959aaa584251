#include "tests/perf/adreno/board.h"

#include <gmock/gmock.h>

#include "tests/rigs/adreno_sim/workload.h"
#include "tests/support/requirements.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {
namespace {

const double highest_clock = adreno_sim::max_hz;

double rate(const std::string& event) { return per_second(event); }
double in_both(const std::string& event) { return rate(event) + per_second(event, true); }

// These are written out from the formulas of Mesa's sampler, and share nothing with our tables.
Values common_values(double seconds, double fragments) {
  const double primitives = rate("TSE_INPUT_PRIM");
  return {
      {"GPU Frequency", 576e6},
      {"Pre-clipped Polygons / Second", primitives},
      {"% Prims Trivially Rejected", 100 * rate("TSE_TRIVAL_REJ_PRIM") / primitives},
      {"% Prims Clipped", 100 * rate("TSE_CLIPPED_PRIM") / primitives},
      {"Average Polygon Area", fragments / rate("TSE_OUTPUT_VISIBLE_PRIM")},
      {"Fragments Shaded / Second", fragments},
      {"Textures / Fragment", rate("TP_OUTPUT_PIXELS") / fragments},
      {"% Time ALUs Working", 50 * rate("SP_ALU_WORKING_CYCLES") / rate("SP_BUSY_CYCLES")},
      {"Vertex Memory Read", 32 * rate("UCHE_VBIF_READ_BEATS_VFD")},
      {"SP Memory Read", 32 * rate("UCHE_VBIF_READ_BEATS_SP")},
      {"Avg Bytes / Fragment", 32 * rate("UCHE_VBIF_READ_BEATS_TP") / fragments},
      {"% LRZ Pixel Killed",
       100 - 100 * rate("LRZ_VISIBLE_PIXEL_AFTER_LRZ") / rate("LRZ_TOTAL_PIXEL")},
      {"LRZ Primitives Killed", rate("LRZ_PRIM_KILLED_BY_LRZ") * seconds},
      {"LRZ Tiles Killed", rate("LRZ_TILE_KILLED") * seconds},
  };
}

// Those in which an a740 adds up its two pipes. `sum` gives an event's rate in all the pipes.
Values two_pipe_values(double (*sum)(const std::string&), double lanes, double fragments) {
  const double vertices = sum("PC_VS_INVOCATIONS"), samples = sum("TP_OUTPUT_PIXELS");
  const double alu = lanes * sum("SP_VS_STAGE_FULL_ALU_INSTRUCTIONS");
  const double efu = lanes * sum("SP_VS_STAGE_EFU_INSTRUCTIONS");
  const double misses = sum("TP_L1_CACHELINE_MISSES");
  return {
      {"L1 Texture Cache Miss Per Pixel", misses / fragments},
      {"% Texture L1 Miss", 100 * misses / sum("TP_L1_CACHELINE_REQUESTS")},
      {"Average Vertices / Polygon", vertices / rate("TSE_INPUT_PRIM")},
      {"Reused Vertices / Second", sum("PC_VERTEX_HITS")},
      {"Vertices Shaded / Second", vertices},
      {"Vertex Instructions / Second", alu + efu},
      {"Textures / Vertex", lanes * sum("SP_VS_STAGE_TEX_INSTRUCTIONS") / vertices},
      {"ALU / Vertex", alu / vertices},
      {"EFU / Vertex", efu / vertices},
      {"% Anisotropic Filtered", 100 * sum("TP_OUTPUT_PIXELS_ANISO") / samples},
      {"% Linear Filtered", 100 * sum("TP_OUTPUT_PIXELS_BILINEAR") / samples},
      {"% Nearest Filtered", 100 * sum("TP_OUTPUT_PIXELS_POINT") / samples},
      {"Avg Bytes / Vertex", 32 * rate("UCHE_VBIF_READ_BEATS_VFD") / vertices},
  };
}

double fragment_alu() {
  return rate("SP_FS_STAGE_FULL_ALU_INSTRUCTIONS") + rate("SP_FS_STAGE_HALF_ALU_INSTRUCTIONS") / 2;
}

Values fragment_values(double lanes, double invocations) {
  const double efu = rate("SP_FS_STAGE_EFU_INSTRUCTIONS");
  return {
      {"Fragment Instructions / Second", lanes * (fragment_alu() + efu)},
      {"Fragment ALU (Full) Instructions / Second",
       lanes * rate("SP_FS_STAGE_FULL_ALU_INSTRUCTIONS")},
      {"Fragment ALU (Half) Instructions / Second",
       lanes * rate("SP_FS_STAGE_HALF_ALU_INSTRUCTIONS")},
      {"Fragment EFU Instructions / Second", lanes * efu},
      {"ALU / Fragment", fragment_alu() / invocations},
      {"EFU / Fragment", efu / invocations},
  };
}

Values a630_values(double seconds) {
  const double fragments = 4 * rate("HLSQ_QUADS"), capacity = 2 * highest_clock;
  const double shading = rate("SP_BUSY_CYCLES");
  const double vertex = rate("SP_ANY_EU_WORKING_VS_STAGE");
  const double fragment = rate("SP_ANY_EU_WORKING_FS_STAGE");
  const double compute = rate("SP_ANY_EU_WORKING_CS_STAGE");
  Values values = {
      {"GPU % Utilization", 67.5},
      {"Shader Core Utilization", 100 * shading / capacity},
      {"% Texture Fetch Stall", 100 * rate("SP_STALL_CYCLES_TP") / capacity},
      {"% Vertex Fetch Stall", 100 * rate("PC_STALL_CYCLES_VFD") / capacity},
      {"% Stalled on System Memory", 100 * rate("UCHE_STALL_CYCLES_ARBITER") / capacity},
      {"TP L1 Cache Misses", rate("TP_L1_CACHELINE_MISSES")},
      {"% Texture L2 Miss", 50 * rate("UCHE_VBIF_READ_BEATS_TP") / rate("UCHE_READ_REQUESTS_TP")},
      {"% Time Shading Vertices", 100 * vertex / (vertex + fragment + compute)},
      {"% Time Shading Fragments", 100 * fragment / (vertex + fragment + compute)},
      {"% Time Compute", 100 * compute / (vertex + fragment + compute)},
      {"% Shader ALU Capacity Utilized",
       100 * (rate("SP_VS_STAGE_FULL_ALU_INSTRUCTIONS") + fragment_alu()) / 64 / shading},
      {"% Time EFUs Working", 50 * rate("SP_EFU_WORKING_CYCLES") / shading},
      {"% Non-Base Level Textures",
       100 - 100 * rate("TP_OUTPUT_PIXELS_ZERO_LOD") / rate("TP_OUTPUT_PIXELS")},
      {"Preemptions / Second", rate("CP_NUM_PREEMPTIONS")},
      {"Avg Preemption Delay", rate("CP_PREEMPTION_REACTION_DELAY")},
  };
  values.merge(common_values(seconds, fragments));
  values.merge(two_pipe_values(rate, 1, fragments));
  values.merge(fragment_values(1, rate("HLSQ_QUADS")));
  return values;
}

Values a740_main_pipe_values(double seconds) {
  const double busy = rate("RBBM_STATUS_MASKED"), beats = rate("UCHE_VBIF_READ_BEATS_TP");
  Values values = {
      {"GPU % Utilization", 65},
      {"% Shaders Busy", 100 * rate("SP_BUSY_CYCLES") / (12 * busy)},
      {"% Shaders Stalled", 100 * rate("SP_NON_EXECUTION_CYCLES") / (12 * busy)},
      {"% Texture Pipes Busy", 100 * rate("TP_BUSY_CYCLES") / (12 * busy)},
      {"% Stalled on System Memory", 25 * rate("UCHE_STALL_CYCLES_ARBITER") / busy},
      {"% Texture L2 Miss", 200 * beats / rate("UCHE_READ_REQUESTS_TP")},
      {"% Time EFUs Working", 100 * rate("SP_EFU_WORKING_CYCLES") / rate("SP_BUSY_CYCLES")},
      {"Texture Memory Read", 32 * (beats + rate("CMP_VBIF_READ_DATA"))},
      {"Bytes Written", 64 * rate("UCHE_EVICTS") * seconds},
      {"Bytes Write Requested", 16 * rate("UCHE_WRITE_REQUESTS_SP") * seconds},
      {"Buffer Read Requests", 16 * rate("UCHE_READ_REQUESTS_SP")},
      {"Image Read Requests", 16 * rate("UCHE_READ_REQUESTS_TP")},
      {"Preemptions / Second", rate("CP_NUM_PREEMPTIONS") / 2},
      {"Avg Preemption Delay", 7 / 576.0},  // Each takes 7 cycles, at 576 MHz.
  };
  values.merge(common_values(seconds, rate("SP_PIXELS")));
  values.merge(fragment_values(4, rate("SP_PIXELS")));
  return values;
}

Values a740_binning_values() {
  const double busy = rate("RBBM_STATUS_MASKED");
  const double vertex = in_both("SP_ANY_EU_WORKING_VS_STAGE");
  const double fragment = rate("SP_ANY_EU_WORKING_FS_STAGE");
  const double compute = rate("SP_ANY_EU_WORKING_CS_STAGE");
  const double alu = in_both("SP_VS_STAGE_FULL_ALU_INSTRUCTIONS") + fragment_alu();
  Values values = {
      {"% Texture Fetch Stall", 100 * in_both("SP_STALL_CYCLES_TP") / (12 * busy)},
      {"% Vertex Fetch Stall", 100 * in_both("PC_STALL_CYCLES_VFD") / busy},
      {"% Instruction Cache Miss", 100 * in_both("SP_ICL1_MISSES") / in_both("SP_ICL1_REQUESTS")},
      {"% Time Shading Vertices", 100 * vertex / (vertex + fragment)},
      {"% Time Shading Fragments", 100 * (fragment - compute) / (vertex + fragment)},
      {"% Time Compute", 100 * compute / (vertex + fragment)},
      {"% Shader ALU Capacity Utilized", 100 * alu / 128 / rate("SP_BUSY_CYCLES")},
  };
  values.merge(two_pipe_values(in_both, 4, rate("SP_PIXELS")));
  return values;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Model& model) {
  return stream << model.chip << "_" << model.kernel;
}

Board::Board(const Model& model, const Environment& knobs)
    : environment_{{"ADRENO_SIM_DIR", folder_.path()},
                   {"ADRENO_SIM_QEMU", ADRENO_SIM_QEMU},
                   {"ADRENO_SIM_CHIP", model.chip},
                   {"ADRENO_SIM_KERNEL", model.kernel}} {
  for (const auto& [name, value] : knobs) environment_["ADRENO_SIM_" + name] = value;
  // This lays out the files. It also shows that the simulator loads, without which a test that
  // allows /dev/mem would be let loose on the machine's own.
  const Outcome outcome = run(drawmeter({"--version"}));
  if (outcome.status != 0 || log() != Words{"loaded"}) fail("no simulator:\n" + outcome.err);
}

Command Board::drawmeter(const Words& arguments) const {
  Command command{{ADRENO_SIM_RUN, DRAWMETER}, environment_, folder_.path()};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  add_sanitizer(command.environment, /*foreign=*/false);
  return command;
}

Values expected_values(const Model& model, double seconds) {
  Values values = model.chip == "a630" ? a630_values(seconds) : a740_main_pipe_values(seconds);
  if (model.chip == "a740" && !model.needs_devmem()) values.merge(a740_binning_values());
  Values headed;
  for (const auto& [name, value] : values) headed["adreno:" + name] = value;
  return headed;
}

Values a740_optional_values() {
  const double beats = per_second("UCHE_VBIF_READ_BEATS_TP"),
               busy = per_second("RBBM_STATUS_MASKED");
  return {
      {"adreno:Compressed Image Read", 32 * per_second("CMP_VBIF_READ_DATA")},
      {"adreno:Uncompressed Image Read", 32 * beats},
      {"adreno:% Buffer Read L2 Hit",
       100 - 50 * per_second("UCHE_VBIF_READ_BEATS_SP") / per_second("UCHE_READ_REQUESTS_SP")},
      {"adreno:% Buffer Write L2 Hit",
       100 - 100 * per_second("UCHE_EVICTS") / per_second("UCHE_WRITE_REQUESTS_SP")},
      {"adreno:% Image Read L2 Hit", 100 - 50 * beats / per_second("UCHE_READ_REQUESTS_TP")},
      {"adreno:% L1 Hit",
       100 - 100 * per_second("TP_L1_CACHELINE_MISSES") / per_second("TP_L1_CACHELINE_REQUESTS")},
      {"adreno:% Kernel Load Cycles", 100 * (busy - per_second("SP_BUSY_CYCLES") / 12) / 576e6},
  };
}

double per_second(const std::string& event, bool binning) {
  static const auto activities = [] {
    std::map<std::string, const adreno_sim::Activity*> named;
    for (const adreno_sim::Activity& activity : adreno_sim::workload) {
      named[std::string(activity.block).append("_").append(activity.event)] = &activity;
    }
    return named;
  }();
  const adreno_sim::Activity& activity = *activities.at(event);
  return static_cast<double>((binning ? activity.binning_rate : activity.rate) *
                             adreno_sim::ticks_per_second);
}

void expect_values(const std::map<std::string, std::string>& cells, const Values& expected,
                   double tolerance) {
  for (const auto& [heading, cell] : cells) {
    ASSERT_TRUE(expected.contains(heading)) << heading;
    ASSERT_NE(cell, "") << heading;
    ASSERT_NEAR(std::stod(cell) / expected.at(heading), 1, tolerance) << heading << " is " << cell;
  }
  for (const auto& entry : expected) ASSERT_TRUE(cells.contains(entry.first)) << entry.first;
}

void expect_all_released(const Board& board) {
  std::map<std::string, int> held;
  for (const std::string& line : board.log()) {
    const Words words = split(line, ' ');
    if (words[0] == "sysprof") held["sysprof"] = words[1] != "0";
    if (words[0] == "stream") held["stream"] = words[1] == "opened";
    if (words[0] == "registers") held["registers"] = words[1] == "mapped";
    if (words[0] == "get" || words[0] == "put") held[line.substr(4)] += words[0] == "get" ? 1 : -1;
  }
  EXPECT_THAT(held, testing::Each(testing::Pair(testing::_, 0)));
}

}  // namespace drawmeter::test
