// What Linux's msm_drm.h has and libdrm's copy of it lacks, or names differently by version.
#pragma once

#include <msm_drm.h>

#include <cstdint>

namespace drawmeter::perf::adreno::uapi {

inline constexpr uint32_t param_suspends = 0x0a;
inline constexpr uint32_t param_sysprof = 0x0b;

struct Param {
  uint32_t pipe = MSM_PIPE_3D0;
  uint32_t param;
  uint64_t value;
  uint32_t len;
  uint32_t pad;
};

struct GemInfo {
  uint32_t handle;
  uint32_t info;  // 0 asks for the offset to map.
  uint64_t value;
  uint32_t len;
  uint32_t pad;
};

inline constexpr uint32_t perfcntr_stream = 1;
inline constexpr uint32_t perfcntr_update = 2;

struct PerfcntrGroup {
  char name[16];
  uint32_t nr_countables;
  uint32_t pad;
  uint64_t countables;
};

struct PerfcntrConfig {
  uint32_t flags;
  uint32_t nr_groups;
  uint64_t groups;
  uint64_t period;
  uint32_t bufsz_shift;
  uint32_t group_stride;
};

// A 64-bit total for each countable follows it.
struct PerfcntrSample {
  uint64_t timestamp;
  uint32_t seqno;
  uint32_t pad;
};

inline constexpr unsigned long get_param = DRM_IOWR(DRM_COMMAND_BASE + 0x00, Param);
inline constexpr unsigned long set_param = DRM_IOW(DRM_COMMAND_BASE + 0x01, Param);
inline constexpr unsigned long gem_info = DRM_IOWR(DRM_COMMAND_BASE + 0x03, GemInfo);
inline constexpr unsigned long perfcntr_config = DRM_IOW(DRM_COMMAND_BASE + 0x0e, PerfcntrConfig);

static_assert(get_param == 0xc0186440 && set_param == 0x40186441 && perfcntr_config == 0x4020644e);

}  // namespace drawmeter::perf::adreno::uapi
