#include "perf/adreno/groups.h"

namespace drawmeter::perf::adreno {
namespace {

// clang-format off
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
    {"RBBM",     4, 0,      0,     0, 0x01},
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
    {"GBIF",     4, 0,      0,     0, 0x0d},
};
// clang-format on

}  // namespace

std::span<const Group> groups_of(Generation generation) {
  if (generation == Generation::a6xx) return a6xx_groups;
  return a7xx_groups;
}

bool is_core_clock(Generation generation, Countable countable) {
  return countable.group->name.ends_with("CP") &&
         countable.selector == (generation == Generation::a8xx ? 1 : 0);
}

}  // namespace drawmeter::perf::adreno
