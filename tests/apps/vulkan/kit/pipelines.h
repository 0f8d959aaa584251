#pragma once

#include <deque>

#include "tests/apps/vulkan/kit/target.h"

namespace scenes {

// `name` is a file in shaders/, whose extension gives the stage.
std::vector<uint32_t> shader_code(const std::string& name);
VkShaderStageFlagBits shader_stage(const std::string& name);

// The stages of a pipeline. The modules die with it, long before the pipeline is used.
class Stages {
 public:
  Stages(Gpu& gpu, const std::vector<std::string>& shaders, bool inline_code = false);
  ~Stages();
  Stages(const Stages&) = delete;
  Stages& operator=(const Stages&) = delete;

  std::vector<VkPipelineShaderStageCreateInfo> infos;

 private:
  VkDevice device_;
  std::deque<std::vector<uint32_t>> code_;
  std::deque<VkShaderModuleCreateInfo> modules_;
};

struct PipelineSpec {
  std::vector<std::string> shaders = {"triangles.vert", "tint.frag"};
  uint32_t subpass = 0;
  bool inline_code = false;
  VkGraphicsPipelineLibraryFlagsEXT library_parts = 0;  // If any, the pipeline is a library.
  const char* name = nullptr;
  VkPipelineCache cache = VK_NULL_HANDLE;
  // Has the last word, for a pass that is not the target's own.
  std::function<void(VkGraphicsPipelineCreateInfo&)> adjust;
};

VkPipeline graphics_pipeline(Gpu& gpu, const Target& target, const PipelineSpec& spec = {});

// A storage buffer, and the set that binds it.
struct Storage : Buffer {
  explicit Storage(Gpu& gpu, VkDeviceSize size = 16384);
  void bind(Commands& commands, VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE) const;

  VkPipelineLayout layout;
  VkDescriptorSet set = VK_NULL_HANDLE;
};

// The pipeline of shaders/stir.comp, and the values that it stirs.
struct Compute {
  static constexpr uint32_t default_width = 8;
  static constexpr uint32_t height = 4;

  // Another `width` of the local size is set by specialisation.
  explicit Compute(Gpu& gpu, uint32_t width = default_width);
  void bind(Commands& commands) const;
  void dispatch(Commands& commands, uint32_t x, uint32_t y = 1, uint32_t z = 1,
                Work work = {}) const;

  uint32_t local_size;
  Storage values;
  VkPipeline pipeline = VK_NULL_HANDLE;
};

}  // namespace scenes
