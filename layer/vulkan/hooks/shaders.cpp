// Hooks on shaders and pipelines.
#include "layer/vulkan/device.h"

namespace drawmeter::vulkan::hooks {
namespace {

using StageInfos = std::span<const VkPipelineShaderStageCreateInfo>;

void remember_pipeline(Shaders& shaders, VkPipeline pipeline,
                       const VkGraphicsPipelineCreateInfo& info) {
  constexpr VkGraphicsPipelineLibraryFlagsEXT parts_with_shaders =
      VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
      VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  const auto* part = find_in_chain<VkGraphicsPipelineLibraryCreateInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  const auto* libraries = find_in_chain<VkPipelineLibraryCreateInfoKHR>(
      info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  // Where the stages are ignored, the pointer to them may be garbage.
  const bool has_stages = part ? (part->flags & parts_with_shaders) != 0
                               : !(libraries && libraries->libraryCount > 0) &&
                                     !(info.flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
  shaders.add_pipeline(
      pipeline,
      has_stages && info.pStages ? StageInfos(info.pStages, info.stageCount) : StageInfos(),
      libraries);
}

void remember_pipeline(Shaders& shaders, VkPipeline pipeline,
                       const VkComputePipelineCreateInfo& info) {
  shaders.add_pipeline(pipeline, {&info.stage, 1}, nullptr);
}

void remember_pipeline(Shaders& shaders, VkPipeline pipeline,
                       const VkRayTracingPipelineCreateInfoKHR& info) {
  shaders.add_pipeline(pipeline, {info.pStages, info.stageCount}, info.pLibraryInfo);
}

void remember_pipeline(Shaders& shaders, VkPipeline pipeline,
                       const VkRayTracingPipelineCreateInfoNV& info) {
  shaders.add_pipeline(pipeline, {info.pStages, info.stageCount}, nullptr);
}

// A call that fails may still have made some; the others are null. A deferred one has made none
// yet.
template <class Info>
VkResult remember_pipelines(Device& device, VkResult result, uint32_t count, const Info* infos,
                            const VkPipeline* pipelines) {
  if (result == VK_OPERATION_DEFERRED_KHR) return result;
  device.guarded([&] {
    for (uint32_t i = 0; i < count; ++i) {
      if (pipelines[i]) remember_pipeline(device.shaders, pipelines[i], infos[i]);
    }
  });
  return result;
}

}  // namespace

VkResult create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  Device& device = Device::of(handle);
  return device.remember(device.next.CreateShaderModule(handle, info, allocator, module),
                         [&] { device.shaders.add_module(*module, *info); });
}

void destroy_shader_module(VkDevice handle, VkShaderModule module,
                           const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.shaders.remove_module(module); });
  device.next.DestroyShaderModule(handle, module, allocator);
}

VkResult create_graphics_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos,
                                   const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  Device& device = Device::of(handle);
  const VkResult result =
      device.next.CreateGraphicsPipelines(handle, cache, count, infos, allocator, pipelines);
  return remember_pipelines(device, result, count, infos, pipelines);
}

VkResult create_compute_pipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* pipelines) {
  Device& device = Device::of(handle);
  const VkResult result =
      device.next.CreateComputePipelines(handle, cache, count, infos, allocator, pipelines);
  return remember_pipelines(device, result, count, infos, pipelines);
}

VkResult create_ray_tracing_pipelines_khr(VkDevice handle, VkDeferredOperationKHR deferred,
                                          VkPipelineCache cache, uint32_t count,
                                          const VkRayTracingPipelineCreateInfoKHR* infos,
                                          const VkAllocationCallbacks* allocator,
                                          VkPipeline* pipelines) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.CreateRayTracingPipelinesKHR(handle, deferred, cache, count,
                                                                   infos, allocator, pipelines);
  return remember_pipelines(device, result, count, infos, pipelines);
}

VkResult create_ray_tracing_pipelines_nv(VkDevice handle, VkPipelineCache cache, uint32_t count,
                                         const VkRayTracingPipelineCreateInfoNV* infos,
                                         const VkAllocationCallbacks* allocator,
                                         VkPipeline* pipelines) {
  Device& device = Device::of(handle);
  const VkResult result =
      device.next.CreateRayTracingPipelinesNV(handle, cache, count, infos, allocator, pipelines);
  return remember_pipelines(device, result, count, infos, pipelines);
}

void destroy_pipeline(VkDevice handle, VkPipeline pipeline,
                      const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.shaders.pipelines.erase(key_of(pipeline)); });
  device.next.DestroyPipeline(handle, pipeline, allocator);
}

VkResult create_shaders_ext(VkDevice handle, uint32_t count, const VkShaderCreateInfoEXT* infos,
                            const VkAllocationCallbacks* allocator, VkShaderEXT* shaders) {
  Device& device = Device::of(handle);
  const VkResult result = device.next.CreateShadersEXT(handle, count, infos, allocator, shaders);
  device.guarded([&] {
    for (uint32_t i = 0; i < count; ++i) {
      if (shaders[i]) device.shaders.add_shader_object(shaders[i], infos[i]);
    }
  });
  return result;
}

void destroy_shader_ext(VkDevice handle, VkShaderEXT shader,
                        const VkAllocationCallbacks* allocator) {
  Device& device = Device::of(handle);
  device.guarded([&] { device.shaders.shader_objects.erase(key_of(shader)); });
  device.next.DestroyShaderEXT(handle, shader, allocator);
}

}  // namespace drawmeter::vulkan::hooks
