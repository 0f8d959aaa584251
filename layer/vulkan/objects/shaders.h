// The identity of a device's shaders, from their creation to the pipelines that use them.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "base/handle_map.h"
#include "layer/vulkan/objects/objects.h"
#include "layer/vulkan/objects/shader_object.h"
#include "layer/vulkan/objects/spirv.h"
#include "measure/model/shader_set.h"
#include "measure/session.h"

namespace drawmeter::vulkan {

// The column that a stage's hash goes to, if it has one.
std::optional<Stage> column_of(VkShaderStageFlagBits stage);

class Shaders {
 public:
  explicit Shaders(Session& session) : session_(session) {}

  void add_module(VkShaderModule module, const VkShaderModuleCreateInfo& info);
  void remove_module(VkShaderModule module) { modules_.erase(module); }

  // `libraries` may be null.
  void add_pipeline(VkPipeline pipeline, std::span<const VkPipelineShaderStageCreateInfo> stages,
                    const VkPipelineLibraryCreateInfoKHR* libraries);
  void add_shader_object(VkShaderEXT shader, const VkShaderCreateInfoEXT& info);

  // Bound once a draw by many programs, so these take no lock.
  HandleMap<const ShaderSet> pipelines;
  HandleMap<const ShaderSet> shader_objects;

 private:
  // A module may be destroyed as soon as its pipeline exists, so nothing points into it.
  struct Code {
    uint64_t hash = 0;
    std::map<std::string, LocalSize> local_sizes;
    std::string bytes;  // Only if shaders are saved.
  };

  struct Identity {
    ShaderHashes hashes{};
    uint64_t group_size = 0;
  };

  Code read_code(const void* code, size_t size) const;
  std::shared_ptr<const Code> code_of(const VkPipelineShaderStageCreateInfo& stage) const;
  void add_stage(Identity& identity, VkShaderStageFlagBits stage, const Code& code,
                 const char* entry_point, const VkSpecializationInfo* specialization);

  Session& session_;
  Objects<const Code> modules_;
};

}  // namespace drawmeter::vulkan
