#include "perf/adreno/registers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "perf/adreno/device_tree.h"

namespace drawmeter::perf::adreno {
namespace {

constexpr size_t register_size = sizeof(uint32_t);

Result<void> check_range(AddressRange range, std::span<const Slot> slots) {
  const std::string remedy = "boot with the board's own device tree";
  const std::string where = hex(range.size) + " bytes at " + hex(range.base);
  if (range.base % 4096 != 0) {
    return Error{"the GPU's registers (" + where + ") are not page-aligned", remedy};
  }
  for (const Slot& slot : slots) {
    const uint32_t last = std::max(slot.select_register(), slot.low_register() + 1);
    if ((last + 1) * register_size <= range.size) continue;
    return Error{"register " + hex(last) + " of group " + std::string(slot.countable.group->name) +
                     " is outside the GPU's range in the device tree (" + where + ")",
                 remedy};
  }
  return {};
}

Error memory_error(const std::string& action, const Error& error) {
  return cannot(action + " /dev/mem", error,
                "run as root, on a kernel with CONFIG_DEVMEM, without lockdown, and booted with "
                "iomem=relaxed");
}

}  // namespace

Result<Registers> Registers::map(std::span<const Slot> slots) {
  const Result<AddressRange> range = find_gpu_registers("/proc/device-tree");
  if (!range) return range.error();
  if (const Result<void> valid = check_range(*range, slots); !valid) return valid.error();

  // Only the pages up to the last counter are mapped.
  const size_t lead = range->base % static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  std::vector<size_t> offsets;
  offsets.reserve(slots.size());
  for (const Slot& slot : slots) offsets.push_back(lead + slot.low_register() * register_size);
  const size_t size = *std::max_element(offsets.begin(), offsets.end()) + sizeof(uint64_t);

  // Without O_SYNC the mapping would be cached.
  const int memory = open("/dev/mem", O_RDONLY | O_SYNC | O_CLOEXEC);
  if (memory < 0) return memory_error("open", os::system_error(errno));
  Result<Mapping> mapping = map_file(os::File(memory), range->base - lead, size, PROT_READ);
  if (!mapping) return memory_error("map the GPU's registers from", mapping.error());
  return Registers(std::move(*mapping), std::move(offsets));
}

void Registers::read(std::span<uint64_t> totals) const {
  // One load for both halves, since a carry could come between two.
  for (size_t i = 0; i < offsets_.size(); ++i) {
    totals[i] = *reinterpret_cast<const volatile uint64_t*>(mapping_.get() + offsets_[i]);
  }
}

}  // namespace drawmeter::perf::adreno
