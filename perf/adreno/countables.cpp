#include "perf/adreno/countables.h"

#include "perf/selection.h"

namespace drawmeter::perf::adreno {
namespace {

struct BuiltinEvent {
  std::string_view block;
  std::string_view name;
  int a6xx;  // Its selector.
  int a7xx;
};

constexpr int none = -1;

// clang-format off
// Those that the derived counters need. The names are the vendor's, misspellings included.
constexpr BuiltinEvent builtin_events[] = {
    // block name                                 a6xx  a7xx
    {"CP",   "CP_ALWAYS_COUNT",                      0,    0},
    {"CP",   "CP_BUSY_CYCLES",                       2,    2},
    {"CP",   "CP_NUM_PREEMPTIONS",                   3,    3},
    {"CP",   "CP_PREEMPTION_REACTION_DELAY",         4,    4},
    {"RBBM", "RBBM_STATUS_MASKED",                none,    6},
    {"PC",   "PC_STALL_CYCLES_VFD",                  2,    2},
    {"PC",   "PC_VERTEX_HITS",                      20,   19},
    {"PC",   "PC_VS_INVOCATIONS",                   26,   25},
    {"HLSQ", "HLSQ_QUADS",                           8, none},
    {"TSE",  "TSE_INPUT_PRIM",                       6,    6},
    {"TSE",  "TSE_TRIVAL_REJ_PRIM",                  8,    8},
    {"TSE",  "TSE_CLIPPED_PRIM",                     9,    9},
    {"TSE",  "TSE_OUTPUT_VISIBLE_PRIM",             14,   14},
    {"UCHE", "UCHE_STALL_CYCLES_ARBITER",            1,    1},
    {"UCHE", "UCHE_VBIF_READ_BEATS_TP",              4,    4},
    {"UCHE", "UCHE_VBIF_READ_BEATS_VFD",             5,    5},
    {"UCHE", "UCHE_VBIF_READ_BEATS_SP",              8,    8},
    {"UCHE", "UCHE_READ_REQUESTS_TP",                9,    9},
    {"UCHE", "UCHE_READ_REQUESTS_SP",               13,   13},
    {"UCHE", "UCHE_WRITE_REQUESTS_SP",              15,   15},
    {"UCHE", "UCHE_EVICTS",                         18,   18},
    {"TP",   "TP_BUSY_CYCLES",                       0,    0},
    {"TP",   "TP_L1_CACHELINE_REQUESTS",             6,    6},
    {"TP",   "TP_L1_CACHELINE_MISSES",               7,    7},
    {"TP",   "TP_OUTPUT_PIXELS",                    10,   10},
    {"TP",   "TP_OUTPUT_PIXELS_POINT",              25,   25},
    {"TP",   "TP_OUTPUT_PIXELS_BILINEAR",           26,   26},
    {"TP",   "TP_OUTPUT_PIXELS_ANISO",              28,   28},
    {"TP",   "TP_OUTPUT_PIXELS_ZERO_LOD",           29,   29},
    {"SP",   "SP_BUSY_CYCLES",                       0,    0},
    {"SP",   "SP_ALU_WORKING_CYCLES",                1,    1},
    {"SP",   "SP_EFU_WORKING_CYCLES",                2,    2},
    {"SP",   "SP_STALL_CYCLES_TP",                   4,    4},
    {"SP",   "SP_NON_EXECUTION_CYCLES",              7,    7},
    {"SP",   "SP_VS_STAGE_TEX_INSTRUCTIONS",        33,   33},
    {"SP",   "SP_VS_STAGE_EFU_INSTRUCTIONS",        34,   34},
    {"SP",   "SP_VS_STAGE_FULL_ALU_INSTRUCTIONS",   35,   35},
    {"SP",   "SP_FS_STAGE_EFU_INSTRUCTIONS",        39,   39},
    {"SP",   "SP_FS_STAGE_FULL_ALU_INSTRUCTIONS",   40,   40},
    {"SP",   "SP_FS_STAGE_HALF_ALU_INSTRUCTIONS",   41,   41},
    {"SP",   "SP_ICL1_REQUESTS",                    51,   51},
    {"SP",   "SP_ICL1_MISSES",                      52,   52},
    {"SP",   "SP_ANY_EU_WORKING_FS_STAGE",          74,   74},
    {"SP",   "SP_ANY_EU_WORKING_VS_STAGE",          76,   76},
    {"SP",   "SP_ANY_EU_WORKING_CS_STAGE",          78,   78},
    {"SP",   "SP_PIXELS",                         none,  101},
    {"SP",   "SP_RAY_QUERY_INSTRUCTIONS",               none,  122},
    {"SP",   "SP_RTU_BUSY_CYCLES",                      none,  125},
    {"SP",   "SP_RTU_BVH_FETCH_LATENCY_CYCLES",         none,  139},
    {"SP",   "SP_RTU_BVH_FETCH_LATENCY_SAMPLES",        none,  140},
    {"SP",   "SP_RTU_RAY_BOX_INTERSECTIONS",            none,  148},
    {"SP",   "SP_RTU_RAY_TRIANGLE_INTERSECTIONS",       none,  149},
    {"SP",   "SP_SCH_STALL_CYCLES_RTU",                 none,  150},
    {"RB",   "RB_3D_PIXELS",                        29,   29},
    {"LRZ",  "LRZ_PRIM_KILLED_BY_LRZ",              12,   12},
    {"LRZ",  "LRZ_TILE_KILLED",                     16,   16},
    {"LRZ",  "LRZ_TOTAL_PIXEL",                     17,   17},
    {"LRZ",  "LRZ_VISIBLE_PIXEL_AFTER_LRZ",         18,   18},
    {"CMP",  "CMPDECMP_VBIF_READ_DATA",              7,    7},
};
// clang-format on

int selector_of(const BuiltinEvent& event, Generation generation) {
  if (generation == Generation::a8xx) return none;
  return generation == Generation::a6xx ? event.a6xx : event.a7xx;
}

}  // namespace

Countables::Countables(Generation generation, std::span<const Event> more)
    : generation_(generation) {
  for (const Group& group : groups_of(generation)) {
    for (const BuiltinEvent& event : builtin_events) {
      const int selector = selector_of(event, generation);
      if (event.block == group.block() && selector != none) add(group, event.name, selector);
    }
    for (const Event& event : more) {
      if (event.block == group.block()) add(group, event.name, event.selector);
    }
  }
}

void Countables::add(const Group& group, std::string_view name, uint32_t selector) {
  std::string full_name = std::string(group.is_binning() ? "PERF_BV_" : "PERF_").append(name);
  if (!by_key_.try_emplace(name_key(full_name), all_.size()).second) return;
  all_.push_back({std::move(full_name), {&group, selector}});
}

std::optional<NamedCountable> Countables::find(std::string_view name) const {
  const uint32_t max_selector = generation_ == Generation::a8xx ? 0xffff : 0xff;
  std::string key = name_key(name);
  if (!key.starts_with("perf")) key.insert(0, "perf");
  if (const auto found = by_key_.find(key); found != by_key_.end()) return all_[found->second];
  for (const Group& group : groups_of(generation_)) {
    const std::string prefix = "perf" + name_key(group.name);
    if (!key.starts_with(prefix)) continue;
    const std::optional<uint32_t> selector = parse_number<uint32_t>(key.substr(prefix.size()));
    if (!selector || *selector > max_selector) continue;
    return NamedCountable{"PERF_" + std::string(group.name) + "_" + std::to_string(*selector),
                          {&group, *selector}};
  }
  return std::nullopt;
}

}  // namespace drawmeter::perf::adreno
