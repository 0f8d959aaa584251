// The registry of OA configurations. Their registers are stored and handed back, never applied.
#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

constexpr size_t uuid_length = sizeof(MetricSet::uuid);

std::string sysfs_directory(const MetricSet& set) {
  return knobs().dir + "/sys/class/drm/card0/metrics/" + std::string(set.uuid, uuid_length);
}

bool is_uuid(const char* text) {
  for (size_t i = 0; i < uuid_length; i++) {
    const bool dash = i == 8 || i == 13 || i == 18 || i == 23;
    if (dash ? text[i] != '-' : !isxdigit(static_cast<unsigned char>(text[i]))) return false;
  }
  return true;
}

template <class Predicate>
MetricSet* find(Gpu& gpu, Predicate matches) {
  MetricSet* found = std::find_if(std::begin(gpu.metric_sets), std::end(gpu.metric_sets), matches);
  return found == std::end(gpu.metric_sets) ? nullptr : found;
}

MetricSet* find_by_uuid(Gpu& gpu, const char* uuid) {
  return find(gpu, [&](const MetricSet& s) { return s.id && !memcmp(s.uuid, uuid, uuid_length); });
}

int list_ids(Gpu& gpu, const drm_i915_query_item& item) {
  std::vector<uint64_t> ids;
  for (const MetricSet& set : gpu.metric_sets)
    if (set.id) ids.push_back(set.id);
  const int size = sizeof(drm_i915_query_perf_config) + ids.size() * sizeof(uint64_t);
  if (item.length == 0) return size;
  if (item.length < size) return -EINVAL;
  auto* reply = user_pointer<drm_i915_query_perf_config>(item.data_ptr);
  reply->n_configs = ids.size();
  std::copy(ids.begin(), ids.end(), reinterpret_cast<uint64_t*>(reply->data));
  return size;
}

// A count of 0 asks for the count only.
bool copy_out(const uint64_t*& from, uint32_t count, uint64_t to, __u32& capacity) {
  if (capacity && capacity < count) return false;
  if (capacity) memcpy(user_pointer<void>(to), from, count * sizeof *from);
  capacity = count;
  from += count;
  return true;
}

int describe(Gpu& gpu, const drm_i915_query_item& item) {
  constexpr int size = sizeof(drm_i915_query_perf_config) + sizeof(drm_i915_perf_oa_config);
  if (item.length == 0) return size;
  if (item.length < size) return -EINVAL;
  auto* request = user_pointer<drm_i915_query_perf_config>(item.data_ptr);
  const MetricSet* set = item.flags == DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_UUID
                             ? find_by_uuid(gpu, request->uuid)
                             : find_metric_set(gpu, request->config);
  if (!set) return -ENOENT;
  // Linux answers after the header's padding, four bytes beyond `data`.
  void* place = knobs().suit_old_anv ? static_cast<void*>(request->data) : request + 1;
  auto& reply = *static_cast<drm_i915_perf_oa_config*>(place);
  memcpy(reply.uuid, set->uuid, uuid_length);
  const uint64_t* from = set->registers.data();
  const bool fits =
      copy_out(from, set->mux_count, reply.mux_regs_ptr, reply.n_mux_regs) &&
      copy_out(from, set->boolean_count, reply.boolean_regs_ptr, reply.n_boolean_regs) &&
      copy_out(from, set->flex_count, reply.flex_regs_ptr, reply.n_flex_regs);
  return fits ? size : -EINVAL;
}

}  // namespace

bool perf_restricted() {
  int paranoid = 1;
  const char* sysctl = knobs().xe ? "xe/observation_paranoid" : "i915/perf_stream_paranoid";
  std::ifstream(knobs().dir + "/proc/sys/dev/" + sysctl) >> paranoid;
  return paranoid && !knobs().cap_perfmon;
}

MetricSet* find_metric_set(Gpu& gpu, uint64_t id) {
  return find(gpu, [&](const MetricSet& set) { return id && set.id == id; });
}

int add_metric_set(Client&, drm_i915_perf_oa_config& request) {
  if (perf_restricted()) return -EACCES;
  const uint64_t count =
      uint64_t(request.n_mux_regs) + request.n_boolean_regs + request.n_flex_regs;
  if (count == 0 || !is_uuid(request.uuid)) return -EINVAL;
  LockedGpu gpu;
  if (find_by_uuid(*gpu, request.uuid)) return -EADDRINUSE;
  MetricSet* set = find(*gpu, [](const MetricSet& s) { return s.id == 0; });
  if (!set || count > set->registers.size()) return -ENOMEM;

  uint64_t* to = set->registers.data();
  const auto copy_in = [&](uint64_t from, uint32_t pairs) {
    if (pairs) memcpy(to, user_pointer<void>(from), pairs * sizeof *to);
    to += pairs;
    return pairs;
  };
  set->mux_count = copy_in(request.mux_regs_ptr, request.n_mux_regs);
  set->boolean_count = copy_in(request.boolean_regs_ptr, request.n_boolean_regs);
  set->flex_count = copy_in(request.flex_regs_ptr, request.n_flex_regs);
  memcpy(set->uuid, request.uuid, uuid_length);
  set->id = ++gpu->last_metric_set_id;

  std::error_code ignored;
  std::filesystem::create_directory(sysfs_directory(*set), ignored);
  std::ofstream(sysfs_directory(*set) + "/id") << set->id << '\n';
  return set->id;
}

int remove_metric_set(Client&, uint64_t& id) {
  if (perf_restricted()) return -EACCES;
  LockedGpu gpu;
  MetricSet* set = find_metric_set(*gpu, id);
  if (!set) return -ENOENT;
  std::error_code ignored;
  std::filesystem::remove_all(sysfs_directory(*set), ignored);
  set->id = 0;
  return 0;
}

int query_metric_sets(const drm_i915_query_item& item) {
  LockedGpu gpu;
  switch (item.flags) {
    case DRM_I915_QUERY_PERF_CONFIG_LIST:
      return list_ids(*gpu, item);
    case DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_UUID:
    case DRM_I915_QUERY_PERF_CONFIG_DATA_FOR_ID:
      return describe(*gpu, item);
    default:
      return -EINVAL;
  }
}

}  // namespace i915_sim
