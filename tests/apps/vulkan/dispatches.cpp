// Every kind of dispatch, and ray tracing.
#include "tests/apps/vulkan/kit/frames.h"

namespace scenes {
namespace {

void core_dispatches() {
  Gpu gpu;
  const Compute compute(gpu);
  const Compute specialised(gpu, 3);
  const Buffer groups(gpu);
  groups.write(0, VkDispatchIndirectCommand{2, 2, 1});
  run_frames(gpu, [&](Commands& commands) {
    specialised.dispatch(commands, 7);
    compute.dispatch(commands, 4, 3, 2);
    commands.barrier();
    vkCmdDispatchBase(commands, 0, 0, 0, 5, 1, 1);
    commands.did("compute", 5 * compute.local_size);
    commands.barrier();
    vkCmdDispatchIndirect(commands, groups.handle, 0);
    commands.did("compute indirect");
  });
  state_results(gpu, {}, {&compute.values, &specialised.values});
}

// A pipeline of one ray generation shader, which casts no ray.
struct RayPipeline {
  explicit RayPipeline(Gpu& gpu) : table(gpu, 4096, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR) {
    const Stages stages(gpu, {"stir.rgen"});
    const VkRayTracingShaderGroupCreateInfoKHR group{
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    const VkRayTracingPipelineCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = stages.infos.data(),
        .groupCount = 1,
        .pGroups = &group,
        .layout = gpu.layout};
    check(PROC(gpu, vkCreateRayTracingPipelinesKHR)(gpu.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1,
                                                    &info, nullptr, &handle));
    gpu.own(handle, vkDestroyPipeline);
    constexpr VkDeviceSize handle_size = 32;
    constexpr VkDeviceSize alignment = 64;
    const VkDeviceSize offset = -table.address % alignment;
    check(PROC(gpu, vkGetRayTracingShaderGroupHandlesKHR)(gpu.device, handle, 0, 1, handle_size,
                                                          &table.bytes[offset]));
    generation = {table.address + offset, handle_size, handle_size};
  }

  Buffer table;
  VkPipeline handle = VK_NULL_HANDLE;
  VkStridedDeviceAddressRegionKHR generation;
};

// Returns what builds an acceleration structure of one box.
Recorder box_builder(Gpu& gpu) {
  const Buffer box(gpu, 4096, VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR);
  box.write(0, VkAabbPositionsKHR{0, 0, 0, 1, 1, 1});
  const VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
      .geometry = {.aabbs = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                             nullptr,
                             {box.address},
                             sizeof(VkAabbPositionsKHR)}}};
  VkAccelerationStructureBuildGeometryInfoKHR build{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
      .type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
      .geometryCount = 1,
      .pGeometries = &geometry};
  const VkAccelerationStructureBuildRangeInfoKHR range{.primitiveCount = 1};
  VkAccelerationStructureBuildSizesInfoKHR sizes{
      VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
  PROC(gpu, vkGetAccelerationStructureBuildSizesKHR)
  (gpu.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &range.primitiveCount,
   &sizes);
  const Buffer storage(gpu, sizes.accelerationStructureSize,
                       VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
  constexpr VkDeviceSize alignment = 256;
  const Buffer scratch(gpu, sizes.buildScratchSize + alignment);
  build.scratchData.deviceAddress = scratch.address + -scratch.address % alignment;
  build.dstAccelerationStructure = gpu.make(
      PROC(gpu, vkCreateAccelerationStructureKHR), PROC(gpu, vkDestroyAccelerationStructureKHR),
      {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
       .buffer = storage.handle,
       .size = sizes.accelerationStructureSize,
       .type = build.type});
  return [=, &gpu](Commands& commands) mutable {
    build.pGeometries = &geometry;
    const auto* ranges = &range;
    PROC(gpu, vkCmdBuildAccelerationStructuresKHR)(commands, 1, &build, &ranges);
    commands.did("build");
  };
}

void ray_tracing() {
  VkPhysicalDeviceRayTracingPipelineFeaturesKHR tracing{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR};
  VkPhysicalDeviceAccelerationStructureFeaturesKHR structures{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
  Gpu gpu(
      {{VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME,
        VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME},
       {&tracing, &structures}});
  const RayPipeline pipeline(gpu);
  const Recorder build_box = box_builder(gpu);
  const Storage values(gpu);
  const Buffer size(gpu);
  size.write(0, VkTraceRaysIndirectCommandKHR{4, 4, 1});
  run_frames(gpu, [&](Commands& commands) {
    build_box(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline.handle);
    values.bind(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    commands.vary();
    const VkStridedDeviceAddressRegionKHR none{};
    PROC(gpu, vkCmdTraceRaysKHR)(commands, &pipeline.generation, &none, &none, &none, 8, 6, 1);
    commands.did("trace rays", 48);
    commands.barrier();
    PROC(gpu, vkCmdTraceRaysIndirectKHR)
    (commands, &pipeline.generation, &none, &none, &none, size.address);
    commands.did("trace rays indirect");
  });
  state_results(gpu, {}, {&values});
}

const Scene dispatch_scenes[] = {
    {"dispatches", "each dispatch, one with a specialised local size", core_dispatches},
    {"ray_tracing", "an acceleration structure is built, and rays are generated", ray_tracing},
};

}  // namespace
}  // namespace scenes
