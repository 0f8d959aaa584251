// What the simulated GPU does while it is busy: how often each event happens in one tick of the
// always-on counter. Tests work out their expectations from this.
#pragma once

#include <cstdint>
#include <string_view>

namespace adreno_sim {

inline constexpr uint64_t ticks_per_second = 19'200'000;
inline constexpr uint64_t max_hz = 768'000'000;

struct Activity {
  std::string_view block;
  std::string_view event;
  int a630_selector, a740_selector;  // -1 where the chip has no such event.
  uint64_t rate;
  uint64_t binning_rate = 0;  // In the a740's second pipe.
};

// No two rates of a block are the same, so a wrong selector shows.
inline constexpr Activity workload[] = {
    {"CP", "ALWAYS_COUNT", 0, 0, 30},
    {"CP", "BUSY_CYCLES", 2, 2, 27},
    {"CP", "NUM_PREEMPTIONS", 3, 3, 2},
    {"CP", "PREEMPTION_REACTION_DELAY", 4, 4, 7},
    {"RBBM", "STATUS_MASKED", -1, 6, 26},
    {"PC", "STALL_CYCLES_VFD", 2, 2, 5, 3},
    {"PC", "VERTEX_HITS", 20, 19, 13, 4},
    {"PC", "VS_INVOCATIONS", 26, 25, 17, 6},
    {"HLSQ", "QUADS", 8, -1, 19},
    {"TSE", "INPUT_PRIM", 6, 6, 11},
    {"TSE", "TRIVAL_REJ_PRIM", 8, 8, 3},
    {"TSE", "CLIPPED_PRIM", 9, 9, 1},
    {"TSE", "OUTPUT_VISIBLE_PRIM", 14, 14, 7},
    {"UCHE", "STALL_CYCLES_ARBITER", 1, 1, 9},
    {"UCHE", "VBIF_READ_BEATS_TP", 4, 4, 5},
    {"UCHE", "VBIF_READ_BEATS_VFD", 5, 5, 3},
    {"UCHE", "VBIF_READ_BEATS_SP", 8, 8, 7},
    {"UCHE", "READ_REQUESTS_TP", 9, 9, 23},
    {"UCHE", "READ_REQUESTS_SP", 13, 13, 29},
    {"UCHE", "WRITE_REQUESTS_SP", 15, 15, 6},
    {"UCHE", "EVICTS", 18, 18, 2},
    {"TP", "BUSY_CYCLES", 0, 0, 41, 8},
    {"TP", "L1_CACHELINE_REQUESTS", 6, 6, 53, 7},
    {"TP", "L1_CACHELINE_MISSES", 7, 7, 12, 2},
    {"TP", "OUTPUT_PIXELS", 10, 10, 97, 14},
    {"TP", "OUTPUT_PIXELS_POINT", 25, 25, 21, 5},
    {"TP", "OUTPUT_PIXELS_BILINEAR", 26, 26, 59, 6},
    {"TP", "OUTPUT_PIXELS_ANISO", 28, 28, 17, 3},
    {"TP", "OUTPUT_PIXELS_ZERO_LOD", 29, 29, 71, 9},
    {"SP", "BUSY_CYCLES", 0, 0, 52, 21},
    {"SP", "ALU_WORKING_CYCLES", 1, 1, 67, 19},
    {"SP", "EFU_WORKING_CYCLES", 2, 2, 15, 18},
    {"SP", "STALL_CYCLES_TP", 4, 4, 14, 3},
    {"SP", "NON_EXECUTION_CYCLES", 7, 7, 10, 17},
    {"SP", "VS_STAGE_TEX_INSTRUCTIONS", 33, 33, 4, 1},
    {"SP", "VS_STAGE_EFU_INSTRUCTIONS", 34, 34, 8, 5},
    {"SP", "VS_STAGE_FULL_ALU_INSTRUCTIONS", 35, 35, 131, 37},
    {"SP", "FS_STAGE_EFU_INSTRUCTIONS", 39, 39, 43, 16},
    {"SP", "FS_STAGE_FULL_ALU_INSTRUCTIONS", 40, 40, 311, 15},
    {"SP", "FS_STAGE_HALF_ALU_INSTRUCTIONS", 41, 41, 173, 14},
    {"SP", "ICL1_REQUESTS", 51, 51, 61, 11},
    {"SP", "ICL1_MISSES", 52, 52, 3, 2},
    {"SP", "ANY_EU_WORKING_FS_STAGE", 74, 74, 33, 13},
    {"SP", "ANY_EU_WORKING_VS_STAGE", 76, 76, 9, 4},
    {"SP", "ANY_EU_WORKING_CS_STAGE", 78, 78, 6, 12},
    {"SP", "PIXELS", -1, 101, 79, 10},
    {"SP", "RAY_QUERY_INSTRUCTIONS", -1, 122, 5},
    {"SP", "RTU_BUSY_CYCLES", -1, 125, 22},
    {"SP", "RTU_BVH_FETCH_LATENCY_CYCLES", -1, 139, 401},
    {"SP", "RTU_BVH_FETCH_LATENCY_SAMPLES", -1, 140, 7},
    {"SP", "RTU_RAY_BOX_INTERSECTIONS", -1, 148, 89},
    {"SP", "RTU_RAY_TRIANGLE_INTERSECTIONS", -1, 149, 13},
    {"SP", "SCH_STALL_CYCLES_RTU", -1, 150, 2},
    {"RB", "3D_PIXELS", 29, 29, 64},
    {"LRZ", "PRIM_KILLED_BY_LRZ", 12, 12, 2},
    {"LRZ", "TILE_KILLED", 16, 16, 5},
    {"LRZ", "TOTAL_PIXEL", 17, 17, 120},
    {"LRZ", "VISIBLE_PIXEL_AFTER_LRZ", 18, 18, 83},
    {"CMP", "VBIF_READ_DATA", 7, 7, 4},
};

// Every other selector counts this much more than its number.
inline constexpr uint64_t unlisted_rate = 1000;

}  // namespace adreno_sim
