// The ioctls through which the device describes itself.
#include <algorithm>
#include <cstring>
#include <string_view>
#include <vector>

#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

constexpr uint64_t system_memory = 4ull << 30;

class Blob {
 public:
  template <class T>
  Blob& add(const T& value) {
    const auto* first = reinterpret_cast<const uint8_t*>(&value);
    bytes_.insert(bytes_.end(), first, first + sizeof value);
    return *this;
  }

  // A query of length 0 asks for the size only.
  int deliver(const drm_i915_query_item& item) const {
    const int size = bytes_.size();
    if (item.length == 0) return size;
    if (item.length < size) return -EINVAL;
    memcpy(user_pointer<void>(item.data_ptr), bytes_.data(), size);
    return size;
  }

 private:
  std::vector<uint8_t> bytes_;
};

Blob topology() {
  drm_i915_query_topology_info header{};
  header.max_slices = 1;
  header.max_subslices = chip().subslices;
  header.max_eus_per_subslice = chip().eus_per_subslice;
  header.subslice_offset = 1;
  header.subslice_stride = 1;
  header.eu_offset = 2;
  header.eu_stride = 2;
  Blob blob;
  blob.add(header).add(uint8_t(1)).add(uint8_t(chip().subslice_mask()));
  for (uint32_t i = 0; i < chip().subslices; i++) blob.add(uint16_t(chip().eu_mask()));
  return blob;
}

Blob engines() {
  drm_i915_query_engine_info header{};
  header.num_engines = 2;
  drm_i915_engine_info render{}, copy{};
  render.engine.engine_class = I915_ENGINE_CLASS_RENDER;
  copy.engine.engine_class = I915_ENGINE_CLASS_COPY;
  return Blob().add(header).add(render).add(copy);
}

Blob memory_regions() {
  drm_i915_query_memory_regions header{};
  header.num_regions = 1;
  drm_i915_memory_region_info system{};
  system.region.memory_class = I915_MEMORY_CLASS_SYSTEM;
  system.probed_size = system.unallocated_size = system_memory;
  return Blob().add(header).add(system);
}

int answer(const drm_i915_query_item& item) {
  switch (item.query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
      return topology().deliver(item);
    case DRM_I915_QUERY_ENGINE_INFO:
      return engines().deliver(item);
    case DRM_I915_QUERY_MEMORY_REGIONS:
      return memory_regions().deliver(item);
    case DRM_I915_QUERY_PERF_CONFIG:
      return query_metric_sets(item);
    default:
      return -EINVAL;
  }
}

std::optional<int> parameter(int which) {
  constexpr int oa_timestamp_frequency = 57;
  switch (which) {
    case oa_timestamp_frequency:
      return tick_hz * chip().report_ticks_per_tick();
    case I915_PARAM_CHIPSET_ID:
      return chip().pci_id;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
      return tick_hz;
    case I915_PARAM_PERF_REVISION:
      return knobs().perf_revision;
    case I915_PARAM_SUBSLICE_TOTAL:
      return chip().subslices;
    case I915_PARAM_SUBSLICE_MASK:
      return chip().subslice_mask();
    case I915_PARAM_EU_TOTAL:
      return chip().eus();
    case I915_PARAM_MMAP_GTT_VERSION:
      return 4;
    case I915_PARAM_HAS_ALIASING_PPGTT:
      return I915_GEM_PPGTT_FULL;
    case I915_PARAM_REVISION:
    case I915_PARAM_SLICE_MASK:
    case I915_PARAM_MMAP_VERSION:
    case I915_PARAM_HAS_GEM:
    case I915_PARAM_HAS_LLC:
    case I915_PARAM_HAS_WAIT_TIMEOUT:
    case I915_PARAM_HAS_EXECBUF2:
    case I915_PARAM_HAS_EXEC_NO_RELOC:
    case I915_PARAM_HAS_EXEC_HANDLE_LUT:
    case I915_PARAM_HAS_EXEC_SOFTPIN:
    case I915_PARAM_HAS_EXEC_ASYNC:
    case I915_PARAM_HAS_EXEC_CAPTURE:
    case I915_PARAM_HAS_EXEC_BATCH_FIRST:
    case I915_PARAM_HAS_EXEC_FENCE:
    case I915_PARAM_HAS_EXEC_FENCE_ARRAY:
    case I915_PARAM_HAS_EXEC_TIMELINE_FENCES:
    case I915_PARAM_HAS_CONTEXT_ISOLATION:
    case I915_PARAM_HAS_USERPTR_PROBE:
      return 1;
    default:
      return std::nullopt;
  }
}

void copy_text(char* to, __kernel_size_t& length, std::string_view text) {
  if (to) text.copy(to, length);
  length = text.size();
}

}  // namespace

int get_version(Client&, drm_version& version) {
  version.version_major = 1;
  version.version_minor = 6;
  version.version_patchlevel = 0;
  copy_text(version.name, version.name_len, knobs().xe ? "xe" : "i915");
  copy_text(version.date, version.date_len, "20201103");
  copy_text(version.desc, version.desc_len, "Simulated Intel Graphics");
  return 0;
}

int get_cap(Client&, drm_get_cap& cap) {
  switch (cap.capability) {
    case DRM_CAP_PRIME:
      cap.value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT;
      return 0;
    case DRM_CAP_SYNCOBJ:
    case DRM_CAP_SYNCOBJ_TIMELINE:
      cap.value = 1;
      return 0;
    default:
      return -EINVAL;
  }
}

int get_param(Client&, drm_i915_getparam& request) {
  const std::optional<int> value = parameter(request.param);
  if (!value) return -EINVAL;
  *request.value = *value;
  return 0;
}

int get_aperture(Client&, drm_i915_gem_get_aperture& aperture) {
  aperture.aper_size = aperture.aper_available_size = system_memory;
  return 0;
}

int read_register(Client&, drm_i915_reg_read& request) {
  constexpr uint64_t render_timestamp = 0x2358;
  if (knobs().xe || (request.offset & ~I915_REG_READ_8B_WA) != render_timestamp) return -EINVAL;
  LockedGpu gpu;
  gpu->follow_wall_clock();
  request.val = gpu->timestamp();
  return 0;
}

int query(Client&, drm_i915_query& request) {
  auto* items = user_pointer<drm_i915_query_item>(request.items_ptr);
  for (uint32_t i = 0; i < request.num_items; i++) items[i].length = answer(items[i]);
  return 0;
}

}  // namespace i915_sim
