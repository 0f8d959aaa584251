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

inline constexpr uint32_t kgsl_context_no_gmem_alloc = 0x2, kgsl_context_preamble = 0x10;

struct KgslContextCreate {
  uint32_t flags;
  uint32_t id;
};

struct KgslAllocate {
  uint32_t id;  // Times the page size, it is the offset to map.
  uint32_t flags;
  size_t size;
  size_t map_size;
  unsigned long gpu_address;
  unsigned long pad[2];
};

inline constexpr uint32_t kgsl_object_commands = 0x1, kgsl_object_memory = 0x8,
                          kgsl_object_profile = 0x10;

struct KgslObject {
  uint64_t offset;
  uint64_t gpu_address;
  uint64_t size;
  uint32_t flags;
  uint32_t id;
};

inline constexpr uint64_t kgsl_submit_profiling = 0x10;

struct KgslSubmit {
  struct List {
    uint64_t entries;
    uint32_t entry_size;
    uint32_t count;
  };

  uint64_t flags;
  List commands, objects, waits;
  uint32_t context;
  uint32_t timestamp;
};

struct KgslProfile {
  uint64_t seconds, nanoseconds;  // The time of day at `ticks_queued`.
  uint64_t ticks_queued, ticks_submitted, ticks_retired;
};

struct KgslWait {
  uint32_t context;
  uint32_t timestamp;
  uint32_t timeout_ms;
};

inline constexpr unsigned long kgsl_wait = _IOW(0x09, 0x07, KgslWait);
inline constexpr unsigned long kgsl_context_create = _IOWR(0x09, 0x13, KgslContextCreate);
inline constexpr unsigned long kgsl_allocate = _IOWR(0x09, 0x34, KgslAllocate);
inline constexpr unsigned long kgsl_submit = _IOWR(0x09, 0x4a, KgslSubmit);
inline constexpr unsigned long kgsl_get_property = _IOWR(0x09, 0x02, KgslGetProperty);
inline constexpr unsigned long kgsl_counter_get = _IOWR(0x09, 0x38, KgslCounterGet);
inline constexpr unsigned long kgsl_counter_put = _IOW(0x09, 0x39, KgslCounterPut);
inline constexpr unsigned long kgsl_counter_read = _IOWR(0x09, 0x3b, KgslCounterRead);

}  // namespace drawmeter::perf::adreno::uapi
