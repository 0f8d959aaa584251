// The xe kernel driver's device queries and observation ioctls, over the same GPU and OA unit.
// Structures are read and written by byte offset, so nothing is shared with the code under test.
#include <cstring>
#include <utility>

#include "kernel.h"
#include "knobs.h"
#include "reports.h"

namespace i915_sim {
namespace {

constexpr unsigned long xe_device_query = 0xc0286440, xe_observation = 0x4020644b;
constexpr uint64_t xe_oag_format = 0x500, xe_pec_format = 0x10105;
constexpr uint64_t status_report_lost = 1, status_buffer_overflow = 2;

uint64_t unread_status;  // Guarded by LockedGpu.

template <class T>
T peek(uint64_t base, size_t offset) {
  T value;
  memcpy(&value, user_pointer<uint8_t>(base) + offset, sizeof value);
  return value;
}

class Answer {
 public:
  explicit Answer(size_t size) : bytes_(size) {}

  template <class T>
  Answer& put(size_t offset, T value) {
    memcpy(&bytes_[offset], &value, sizeof value);
    return *this;
  }

  // A size of 0 asks for the size, and any other must be exact.
  int deliver(uint64_t query) const {
    const auto size = peek<uint32_t>(query, 12);
    if (size != 0 && size != bytes_.size()) return -EINVAL;
    if (size != 0) memcpy(user_pointer<void>(peek<uint64_t>(query, 16)), bytes_.data(), size);
    *user_pointer<uint32_t>(query + 12) = bytes_.size();
    return 0;
  }

 private:
  std::vector<uint8_t> bytes_;
};

// Geometry and compute subslices, then the EUs of each.
Answer xe_topology() {
  const uint64_t subslices = chip().subslice_mask(), eus = chip().eu_mask();
  const int eu_type = chip().version >= 200 ? 5 : 4;
  Answer answer(48);
  size_t at = 0;
  for (const auto& [type, mask] : {std::pair{1, subslices}, {2, 0}, {eu_type, eus}}) {
    answer.put<uint16_t>(at + 2, type).put<uint32_t>(at + 4, 8).put<uint64_t>(at + 8, mask);
    at += 16;
  }
  return answer;
}

// Entries of a key, a length and values: slices, subslices, and threads for each EU.
Answer hardware_table() {
  if (chip().version < 300) return Answer(0);
  return Answer(36).put(0, std::array<uint32_t, 9>{1, 1, 2, 70, 1, chip().subslices, 15, 1, 10});
}

Answer engine_cycles() {
  LockedGpu gpu;
  gpu->follow_wall_clock();
  return Answer(40)
      .put<uint32_t>(12, knobs().timestamp_bits)
      .put<uint64_t>(16, gpu->timestamp())
      .put<uint64_t>(24, monotonic_ns());
}

int xe_query(uint64_t query) {
  switch (peek<uint32_t>(query, 8)) {
    case 0:  // A render engine and a copy engine.
      return Answer(8 + 2 * 32).put<uint32_t>(0, 2).put<uint16_t>(40, 1).deliver(query);
    case 2:
      return Answer(48)
          .put<uint32_t>(0, 5)
          .put<uint64_t>(8, chip().pci_id | 1 << 16)
          .deliver(query);
    case 3:
      return Answer(8 + 96)
          .put<uint32_t>(0, 1)
          .put<uint32_t>(8 + 12, tick_hz)
          .put<uint16_t>(8 + 32, chip().version / 10)
          .deliver(query);
    case 4:
      return hardware_table().deliver(query);
    case 5:
      return xe_topology().deliver(query);
    case 6:
      return engine_cycles().deliver(query);
    case 8:
      return Answer(16 + 72 + 8)
          .put<uint32_t>(8, 1)
          .put<uint64_t>(16 + 24, tick_hz * chip().report_ticks_per_tick())
          .put<uint64_t>(16 + 64, 1)
          .deliver(query);
    default:
      return -EINVAL;
  }
}

int xe_open_stream(uint64_t property) {
  StreamProperties p;
  for (int count = 0; property; property = peek<uint64_t>(property, 0)) {
    if (++count > 16) return -E2BIG;
    const auto id = peek<uint32_t>(property, 16);
    const auto value = peek<uint64_t>(property, 24);
    if (id < 1 || id > 5 || (id == 1 && value != 0) || (id == 5 && value > 31)) return -EINVAL;
    if (id == 2) p.sampling = value;
    if (id == 3) p.metric_set = value;
    if (id == 4) p.format = value;
    if (id == 5) p.period = value ? (2ull << value) / chip().report_ticks_per_tick() : 0;
  }
  if (perf_restricted()) return -EACCES;
  // The descriptor blocks, and stays open across exec.
  const uint64_t format = chip().version >= 200 ? xe_pec_format : xe_oag_format;
  return p.sampling && p.format == format ? start_stream(p, 0) : -EINVAL;
}

int xe_observe(Client& client, uint64_t request) {
  if (peek<uint64_t>(request, 8) != 0) return -EINVAL;
  const auto argument = peek<uint64_t>(request, 24);
  switch (peek<uint64_t>(request, 16)) {
    case 0:
      return xe_open_stream(argument);
    case 1: {
      drm_i915_perf_oa_config config{.n_mux_regs = peek<uint32_t>(argument, 44),
                                     .mux_regs_ptr = peek<uint64_t>(argument, 48)};
      memcpy(config.uuid, user_pointer<char>(argument + 8), sizeof config.uuid);
      return add_metric_set(client, config);
    }
    case 2:
      return remove_metric_set(client, *user_pointer<uint64_t>(argument));
    default:
      return -EINVAL;
  }
}

}  // namespace

std::optional<int> xe_ioctl(Client& client, unsigned long request, void* argument) {
  const auto address = reinterpret_cast<uintptr_t>(argument);
  if (request == xe_device_query) return xe_query(address);
  if (request == xe_observation) return xe_observe(client, address);
  if (request == DRM_IOCTL_I915_PERF_OPEN || request == DRM_IOCTL_I915_PERF_ADD_CONFIG ||
      request == DRM_IOCTL_I915_PERF_REMOVE_CONFIG)
    return -EINVAL;
  return std::nullopt;
}

// Bare reports. A loss fails one read, and is then told by the status ioctl.
ssize_t xe_drain(OaUnit& oa, uint8_t* buffer, size_t size) {
  if (std::exchange(oa.buffer_lost, false)) {
    unread_status |= status_buffer_overflow;
    return -EIO;
  }
  size_t used = 0;
  for (; oa.head != oa.tail && used + report_size() <= size; used += report_size()) {
    const OaUnit::Slot& slot = oa.ring[oa.head % max_oa_reports];
    if (slot.lost && used) break;
    oa.head++;
    if (slot.lost) {
      unread_status |= status_report_lost;
      return -EIO;
    }
    memcpy(buffer + used, report_of(slot.snapshot).data(), report_size());
  }
  if (used) return used;
  return oa.readable() ? -ENOSPC : -EAGAIN;
}

int xe_stream_status(void* argument) {
  static_cast<uint64_t*>(argument)[1] = std::exchange(unread_status, 0);
  return 0;
}

}  // namespace i915_sim
