// GEM contexts and submitting batches to them.
#include <cstring>
#include <vector>

#include "kernel.h"
#include "knobs.h"

namespace i915_sim {
namespace {

struct FenceList {
  const drm_i915_gem_exec_fence* fences = nullptr;
  const uint64_t* points = nullptr;
  uint64_t count = 0;
};

FenceList fences_of(const drm_i915_gem_execbuffer2& request) {
  if (request.flags & I915_EXEC_FENCE_ARRAY)
    return {user_pointer<drm_i915_gem_exec_fence>(request.cliprects_ptr), nullptr,
            request.num_cliprects};
  if (!(request.flags & I915_EXEC_USE_EXTENSIONS) || !request.cliprects_ptr) return {};
  const auto* timeline =
      user_pointer<drm_i915_gem_execbuffer_ext_timeline_fences>(request.cliprects_ptr);
  return {user_pointer<drm_i915_gem_exec_fence>(timeline->handles_ptr),
          user_pointer<uint64_t>(timeline->values_ptr), timeline->fence_count};
}

}  // namespace

std::shared_ptr<Context> new_context() {
  auto context = std::make_shared<Context>();
  context->hardware_id = ++LockedGpu()->last_context_id;
  context->counters.fill(knobs().counter_start);
  return context;
}

int create_context(Client& client, drm_i915_gem_context_create& request) {
  request.ctx_id = client.contexts.add(new_context());
  return 0;
}

int destroy_context(Client& client, drm_i915_gem_context_destroy& request) {
  return client.contexts.remove(request.ctx_id);
}

int get_context_param(Client& client, drm_i915_gem_context_param& request) {
  if (!client.context(request.ctx_id)) return -ENOENT;
  if (request.param == I915_CONTEXT_PARAM_SSEU) {
    drm_i915_gem_context_param_sseu sseu{};
    sseu.slice_mask = 1;
    sseu.subslice_mask = chip().subslice_mask();
    sseu.min_eus_per_subslice = sseu.max_eus_per_subslice = chip().eus_per_subslice;
    if (request.size >= sizeof sseu) memcpy(user_pointer<void>(request.value), &sseu, sizeof sseu);
    request.size = sizeof sseu;
    return 0;
  }
  request.value = request.param == I915_CONTEXT_PARAM_GTT_SIZE ? address_mask + 1
                  : request.param == I915_CONTEXT_PARAM_VM     ? 1
                                                               : 0;
  return 0;
}

int get_reset_stats(Client& client, drm_i915_reset_stats& stats) {
  const auto context = client.context(stats.ctx_id);
  if (!context) return -ENOENT;
  stats.reset_count = stats.batch_pending = 0;
  stats.batch_active = context->hung;
  return 0;
}

int execbuffer(Client& client, drm_i915_gem_execbuffer2& request) {
  const auto context = client.context(i915_execbuffer2_get_context_id(request));
  if (!context) return -ENOENT;
  if (context->hung) return -EIO;
  if (request.buffer_count == 0) return -EINVAL;

  const auto* objects = user_pointer<drm_i915_gem_exec_object2>(request.buffers_ptr);
  Job job;
  job.context = context;
  for (uint32_t i = 0; i < request.buffer_count; i++) {
    const auto buffer = client.buffers.find(objects[i].handle);
    if (!buffer) return -ENOENT;
    if (!(objects[i].flags & EXEC_OBJECT_PINNED) || objects[i].relocation_count) {
      warn("only soft-pinned buffers without relocations are supported");
      return -EINVAL;
    }
    job.buffers.push_back(buffer);
    job.memory[objects[i].offset & address_mask] = {buffer->data, buffer->size};
  }

  const FenceList list = fences_of(request);
  std::vector<std::pair<std::shared_ptr<Syncobj>, uint64_t>> signals;
  for (uint64_t i = 0; i < list.count; i++) {
    const auto syncobj = client.syncobjs.find(list.fences[i].handle);
    const uint64_t point = list.points ? list.points[i] : 0;
    if (!syncobj) return -ENOENT;
    if (list.fences[i].flags & I915_EXEC_FENCE_SIGNAL)
      signals.emplace_back(syncobj, point);
    else if (!syncobj->fence_for(point))
      return -EINVAL;  // A wait on something not yet submitted.
  }

  const auto& batch = objects[request.flags & I915_EXEC_BATCH_FIRST ? 0 : request.buffer_count - 1];
  job.start = (batch.offset & address_mask) + request.batch_start_offset;
  for (const auto& buffer : job.buffers) buffer->last_use = last_job() + 1;
  const JobNumber number = submit_job(std::move(job));

  for (const auto& [syncobj, point] : signals) syncobj->attach(point, number);
  if (request.flags & I915_EXEC_FENCE_OUT) request.rsvd2 = uint64_t(make_sync_file(number)) << 32;
  return 0;
}

}  // namespace i915_sim
