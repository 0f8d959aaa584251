// The part of the xe kernel driver's interface that we use. Older libdrm has no xe_drm.h.
#pragma once

#include <cstdint>

namespace drawmeter::perf::intel::xe {

inline constexpr unsigned long observation_ioctl = 0x4020644b, query_ioctl = 0xc0286440;
inline constexpr unsigned long stream_status_ioctl = 0x6903;

enum class Operation : uint64_t { open_stream, add_config, remove_config };
enum class PropertyId : uint32_t { unit = 1, sample, config, format, exponent };
enum class QueryId : uint32_t {
  engines = 0,
  config = 2,
  gt_list = 3,
  hardware_config = 4,
  topology = 5,
  engine_cycles = 6,
  oa_units = 8,
};
enum class Mask : uint16_t { geometry_dss = 1, compute_dss, l3_banks, eus, simd16_eus };
enum class EngineClass : uint16_t { render = 0, copy = 1, compute = 4 };
enum Status : uint64_t { report_lost = 1, buffer_overflow = 2 };

struct Observation {
  uint64_t extensions, type;
  Operation operation;
  uint64_t argument;
};

struct Property {
  uint64_t next;
  uint32_t name, pad;
  PropertyId id;
  uint32_t second_pad;
  uint64_t value, reserved[2];
};

struct Config {
  uint64_t extensions;
  char uuid[36];
  uint32_t register_count;
  uint64_t registers;
};

struct StreamStatus {
  uint64_t extensions, status, reserved[3];
};

struct Query {
  uint64_t extensions;
  QueryId id;
  uint32_t size;
  uint64_t data, reserved[2];
};

struct Engine {
  EngineClass type;
  uint16_t instance, gt, pad;
};

struct EngineCycles {
  Engine engine;
  int32_t clock;
  uint32_t width;
  uint64_t cycles, cpu_ns, cpu_delta;
};

// Before each bitmap in the answer about topology.
struct MaskHeader {
  uint16_t gt;
  Mask type;
  uint32_t size;
};

static_assert(sizeof(Observation) == 32 && sizeof(Property) == 48 && sizeof(Config) == 56 &&
              sizeof(StreamStatus) == 40 && sizeof(Query) == 40 && sizeof(EngineCycles) == 40);

// Offsets in the answers. Each is that of the first entry: the main GT, and its render OA unit.
inline constexpr unsigned id_and_revision_at = 8, reference_clock_at = 20, oa_frequency_at = 40;
inline constexpr unsigned major_version_at = 40;
inline constexpr unsigned engines_at = 8, engine_size = 32;

}  // namespace drawmeter::perf::intel::xe
