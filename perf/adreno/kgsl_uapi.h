// The part of Qualcomm's msm_kgsl.h that we use, which no distribution packages.
#pragma once

#include <sys/ioctl.h>

#include <cstddef>
#include <cstdint>

namespace drawmeter::perf::adreno::uapi {

inline constexpr uint32_t kgsl_prop_device_info = 1;
inline constexpr uint32_t kgsl_group_always_on = 0x1b;

struct KgslGetProperty {
  uint32_t type;
  void* value;
  size_t size;
};

struct KgslDeviceInfo {
  uint32_t device_id;
  uint32_t chip_id;
  uint32_t mmu_enabled;
  unsigned long gmem_base;
  uint32_t gpu_id;
  size_t gmem_size;
};

struct KgslCounterGet {
  uint32_t group;
  uint32_t countable;
  uint32_t low_offset;
  uint32_t high_offset;
  uint32_t pad;
};

struct KgslCounterPut {
  uint32_t group;
  uint32_t countable;
  uint32_t pad[2];
};

struct KgslCounterValue {
  uint32_t group;
  uint32_t countable;
  uint64_t value;
};

struct KgslCounterRead {
  KgslCounterValue* values;
  uint32_t count;
  uint32_t pad[2];
};

inline constexpr unsigned long kgsl_get_property = _IOWR(0x09, 0x02, KgslGetProperty);
inline constexpr unsigned long kgsl_counter_get = _IOWR(0x09, 0x38, KgslCounterGet);
inline constexpr unsigned long kgsl_counter_put = _IOW(0x09, 0x39, KgslCounterPut);
inline constexpr unsigned long kgsl_counter_read = _IOWR(0x09, 0x3b, KgslCounterRead);

}  // namespace drawmeter::perf::adreno::uapi
