#include "perf/adreno/groups.h"

#include <map>

#include "perf/selection.h"

namespace drawmeter::perf::adreno {
namespace {

struct Event {
  std::string_view group;
  std::string_view name;
  int a6xx;  // Its selector.
  int a7xx;
};

constexpr int none = -1;
constexpr uint32_t max_selector = 255;

// clang-format off
// An a6xx has RBBM counters too, but msm does not offer them.
constexpr Group a6xx_groups[] = {
    // name, counters, reserved, select, low, kgsl
    {"CP",      14, 1, 0x08d0, 0x400, 0x00},
    {"PC",       8, 0, 0x9e34, 0x424, 0x02},
    {"VFD",      8, 0, 0xa610, 0x434, 0x03},
    {"HLSQ",     6, 0, 0xbe10, 0x444, 0x04},
    {"VPC",      6, 0, 0x9604, 0x450, 0x05},
    {"CCU",      5, 0, 0x8e18, 0x45c, 0x18},
    {"TSE",      4, 0, 0x8610, 0x466, 0x06},
    {"RAS",      4, 0, 0x8614, 0x46e, 0x07},
    {"UCHE",    12, 0, 0x0e1c, 0x476, 0x08},
    {"TP",      12, 0, 0xb610, 0x48e, 0x09},
    {"SP",      24, 1, 0xae10, 0x4a6, 0x0a},
    {"RB",       8, 0, 0x8e10, 0x4d6, 0x0b},
    {"VSC",      2, 0, 0x0cd8, 0x4e6, 0x17},
    {"LRZ",      4, 0, 0x8618, 0x4ea, 0x19},
    {"CMP",      4, 0, 0x8e2c, 0x4f2, 0x1a},
};

constexpr Group a7xx_groups[] = {
    {"CP",      14, 1, 0x08d0, 0x300, 0x00},
    {"RBBM",     4, 0, 0x0507, 0x31c, 0x01},
    {"PC",       8, 0, 0x9e42, 0x324, 0x02},
    {"VFD",      8, 0, 0xa610, 0x334, 0x03},
    {"HLSQ",     6, 0, 0xae60, 0x344, 0x04},
    {"VPC",      6, 0, 0x960b, 0x350, 0x05},
    {"CCU",      5, 0, 0x8e18, 0x35c, 0x18},
    {"TSE",      4, 0, 0x8610, 0x366, 0x06},
    {"RAS",      4, 0, 0x8614, 0x36e, 0x07},
    {"UCHE",    12, 0, 0x0e1c, 0x376, 0x08},
    {"TP",      12, 0, 0xb610, 0x38e, 0x09},
    {"SP",      24, 0, 0xae80, 0x3a6, 0x0a},
    {"RB",       8, 0, 0x8e10, 0x3d6, 0x0b},
    {"VSC",      2, 0, 0x0cd8, 0x3e6, 0x17},
    {"LRZ",      4, 0, 0x8618, 0x3ea, 0x19},
    {"CMP",      4, 0, 0x8e2c, 0x3f2, 0x1a},
    {"UFC",      4, 0, 0x8e30, 0x3fa, 0x2b},
    {"BV_CP",    7, 0, 0x08e0, 0x41c, 0x2c},
    {"BV_PC",    8, 0, 0x9e4a, 0x460, 0x2d},
    {"BV_VFD",   8, 0, 0xa618, 0x470, 0x2e},
    {"BV_VPC",   6, 0, 0x9611, 0x480, 0x2f},
    {"BV_TP",    6, 0, 0xb61c, 0x442, 0x30},
    {"BV_SP",   12, 0, 0xae98, 0x42a, 0x31},
    {"BV_UFC",   2, 0, 0x8e34, 0x44e, 0x32},
    {"BV_TSE",   4, 0, 0x8610, 0x48c, 0x33},
    {"BV_RAS",   4, 0, 0x8614, 0x494, 0x34},
    {"BV_LRZ",   4, 0, 0x8618, 0x49c, 0x35},
    {"BV_HLSQ",  6, 0, 0xae60, 0x410, 0x36},
};

// The names are the vendor's, misspellings included.
constexpr Event events[] = {
    // group name                                 a6xx  a7xx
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
    {"RB",   "RB_3D_PIXELS",                        29,   29},
    {"LRZ",  "LRZ_PRIM_KILLED_BY_LRZ",              12,   12},
    {"LRZ",  "LRZ_TILE_KILLED",                     16,   16},
    {"LRZ",  "LRZ_TOTAL_PIXEL",                     17,   17},
    {"LRZ",  "LRZ_VISIBLE_PIXEL_AFTER_LRZ",         18,   18},
    {"CMP",  "CMPDECMP_VBIF_READ_DATA",              7,    7},
};
// clang-format on

std::optional<NamedCountable> numbered_countable(const Group& group, std::string_view key) {
  const std::string prefix = name_key(group.name);
  if (!key.starts_with(prefix)) return std::nullopt;
  const std::optional<uint32_t> selector = parse_number<uint32_t>(key.substr(prefix.size()));
  if (!selector || *selector > max_selector) return std::nullopt;
  return NamedCountable{"PERF_" + std::string(group.name) + "_" + std::to_string(*selector),
                        {&group, *selector}};
}

using CountablesByKey = std::map<std::string, NamedCountable>;

CountablesByKey index_by_key(Generation generation) {
  CountablesByKey index;
  for (const NamedCountable& named : countables_of(generation)) index[name_key(named.name)] = named;
  return index;
}

// Never destroyed: a program may open a device from an exit handler.
const CountablesByKey& countables_by_key(Generation generation) {
  static const auto* const indexes =
      new CountablesByKey[2]{index_by_key(Generation::a6xx), index_by_key(Generation::a7xx)};
  return indexes[static_cast<size_t>(generation)];
}

}  // namespace

std::span<const Group> groups_of(Generation generation) {
  if (generation == Generation::a6xx) return a6xx_groups;
  return a7xx_groups;
}

std::vector<NamedCountable> countables_of(Generation generation) {
  std::vector<NamedCountable> countables;
  for (const Group& group : groups_of(generation)) {
    const std::string pipe = group.is_binning() ? "BV_" : "";
    for (const Event& event : events) {
      const int selector = generation == Generation::a6xx ? event.a6xx : event.a7xx;
      if (selector == none || group.name.substr(pipe.size()) != event.group) continue;
      countables.push_back(
          {"PERF_" + pipe + std::string(event.name), {&group, static_cast<uint32_t>(selector)}});
    }
  }
  return countables;
}

std::optional<NamedCountable> find_countable(Generation generation, std::string_view name) {
  std::string key = name_key(name);
  if (!key.starts_with("perf")) key.insert(0, "perf");
  const CountablesByKey& named = countables_by_key(generation);
  if (const auto found = named.find(key); found != named.end()) return found->second;
  for (const Group& group : groups_of(generation)) {
    if (auto numbered = numbered_countable(group, std::string_view(key).substr(4))) return numbered;
  }
  return std::nullopt;
}

std::optional<Countable> binning_twin(Generation generation, Countable countable) {
  for (const Group& group : groups_of(generation)) {
    if (group.is_binning() && group.name.substr(3) == countable.group->name) {
      return Countable{&group, countable.selector};
    }
  }
  return std::nullopt;
}

}  // namespace drawmeter::perf::adreno
