#include "layer/vulkan/objects/shaders.h"

#include "layer/vulkan/chain.h"
#include "measure/format/csv.h"

namespace drawmeter::vulkan {

std::optional<Stage> column_of(VkShaderStageFlagBits stage) {
  constexpr std::pair<VkShaderStageFlagBits, Stage> columns[] = {
      {VK_SHADER_STAGE_VERTEX_BIT, Stage::vs},
      {VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, Stage::tcs},
      {VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, Stage::tes},
      {VK_SHADER_STAGE_GEOMETRY_BIT, Stage::gs},
      {VK_SHADER_STAGE_FRAGMENT_BIT, Stage::fs},
      {VK_SHADER_STAGE_COMPUTE_BIT, Stage::cs},
      {VK_SHADER_STAGE_RAYGEN_BIT_KHR, Stage::cs},
      {VK_SHADER_STAGE_MESH_BIT_EXT, Stage::ms},
      {VK_SHADER_STAGE_TASK_BIT_EXT, Stage::ts},
  };
  for (const auto& [bit, column] : columns) {
    if (bit == stage) return column;
  }
  return std::nullopt;
}

void Shaders::add_module(VkShaderModule module, const VkShaderModuleCreateInfo& info) {
  modules_.set(module, std::make_shared<Code>(read_code(info.pCode, info.codeSize)));
}

void Shaders::add_pipeline(VkPipeline pipeline,
                           std::span<const VkPipelineShaderStageCreateInfo> stages,
                           const VkPipelineLibraryCreateInfoKHR* libraries) {
  Identity identity;
  for (const VkPipelineShaderStageCreateInfo& stage : stages) {
    if (const std::shared_ptr<const Code> code = code_of(stage)) {
      add_stage(identity, stage.stage, *code, stage.pName, stage.pSpecializationInfo);
    }
  }
  for (uint32_t i = 0; libraries && i < libraries->libraryCount; ++i) {
    const ShaderSet* library = pipelines.find(key_of(libraries->pLibraries[i]));
    for (size_t column = 0; library && column < identity.hashes.size(); ++column) {
      if (identity.hashes[column] == 0) identity.hashes[column] = library->hashes[column];
    }
  }
  pipelines.set(key_of(pipeline), &ShaderSet::of(identity.hashes, identity.group_size));
}

void Shaders::add_shader_object(VkShaderEXT shader, const VkShaderCreateInfoEXT& info) {
  const bool is_spirv = info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
  const Code code =
      is_spirv ? read_code(info.pCode, info.codeSize) : Code{hash_bytes(info.pCode, info.codeSize)};
  Identity identity;
  add_stage(identity, info.stage, code, info.pName, info.pSpecializationInfo);
  shader_objects.set(key_of(shader), &ShaderSet::of(identity.hashes, identity.group_size));
}

Shaders::Code Shaders::read_code(const void* code, size_t size) const {
  const bool saved = !session_.options().shaders.empty();
  return {hash_bytes(code, size),
          local_sizes({static_cast<const uint32_t*>(code), size / sizeof(uint32_t)}),
          std::string(static_cast<const char*>(code), saved ? size : 0)};
}

std::shared_ptr<const Shaders::Code> Shaders::code_of(
    const VkPipelineShaderStageCreateInfo& stage) const {
  if (stage.module) return modules_.find(stage.module);
  if (const auto* inline_code = find_in_chain<VkShaderModuleCreateInfo>(
          stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    return std::make_shared<Code>(read_code(inline_code->pCode, inline_code->codeSize));
  }
  // The code never passes through us, so the driver's name for it has to do.
  const auto* named = find_in_chain<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
  if (!named) return nullptr;
  return std::make_shared<Code>(Code{hash_bytes(named->pIdentifier, named->identifierSize)});
}

void Shaders::add_stage(Identity& identity, VkShaderStageFlagBits stage, const Code& code,
                        const char* entry_point, const VkSpecializationInfo* specialization) {
  const std::string entry = entry_point ? entry_point : "";
  const uint32_t hash = shader_hash(code.hash, entry);
  if (!code.bytes.empty()) session_.save_shader(format_hash(hash) + ".spv", code.bytes);
  const std::optional<Stage> column = column_of(stage);
  if (!column || identity.hashes[static_cast<size_t>(*column)] != 0) return;
  identity.hashes[static_cast<size_t>(*column)] = hash;
  const auto size = code.local_sizes.find(entry);
  if (stage == VK_SHADER_STAGE_COMPUTE_BIT && size != code.local_sizes.end()) {
    identity.group_size = size->second.invocations(specialization);
  }
}

}  // namespace drawmeter::vulkan
