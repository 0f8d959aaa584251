#include "layer/vulkan/objects/spirv.h"

#include <spirv/unified1/spirv.h>

#include <cstring>

namespace drawmeter::vulkan {
namespace {

using Words = std::span<const uint32_t>;

// The declarations of a module that bear on work group sizes.
class Declarations {
 public:
  // Returns false once nothing more can matter.
  bool read(uint32_t opcode, Words operands) {
    if (opcode == SpvOpFunction || (opcode == SpvOpDecorate && entry_points_.empty())) return false;
    if (operands.size() < 3) return true;
    const bool has_three_values = operands.size() == 5;
    switch (opcode) {
      case SpvOpEntryPoint:
        if (operands[0] == SpvExecutionModelGLCompute) {
          const auto* name = reinterpret_cast<const char*>(&operands[2]);
          entry_points_[operands[1]].assign(name, strnlen(name, operands.subspan(2).size_bytes()));
        }
        break;
      case SpvOpExecutionMode:
        if (has_three_values && operands[1] == SpvExecutionModeLocalSize) {
          literal_sizes_[operands[0]] = {{{{operands[2]}, {operands[3]}, {operands[4]}}}};
        }
        break;
      case SpvOpExecutionModeId:
        if (has_three_values && operands[1] == SpvExecutionModeLocalSizeId) {
          size_ids_[operands[0]] = operands.subspan(2);
        }
        break;
      case SpvOpDecorate:
        if (operands[1] == SpvDecorationSpecId) constants_[operands[0]].constant_id = operands[2];
        if (operands[1] == SpvDecorationBuiltIn && operands[2] == SpvBuiltInWorkgroupSize) {
          built_in_ = operands[0];
        }
        break;
      case SpvOpConstant:
      case SpvOpSpecConstant:
        constants_[operands[1]].value = operands[2];
        break;
      case SpvOpConstantComposite:
      case SpvOpSpecConstantComposite:
        if (has_three_values && operands[1] == built_in_) built_in_ids_ = operands.subspan(2);
        break;
      default:
        break;
    }
    return true;
  }

  std::map<std::string, LocalSize> sizes() {
    std::map<std::string, LocalSize> sizes;
    for (const auto& [id, name] : entry_points_) {
      // The built-in takes precedence over the execution modes.
      const Words ids = built_in_ids_.empty() ? size_ids_[id] : built_in_ids_;
      LocalSize& size = sizes[name] = literal_sizes_[id];
      for (size_t i = 0; i < ids.size(); ++i) size.dimensions[i] = constants_[ids[i]];
    }
    return sizes;
  }

 private:
  std::map<uint32_t, std::string> entry_points_;
  std::map<uint32_t, LocalSize> literal_sizes_;
  std::map<uint32_t, Words> size_ids_;
  std::map<uint32_t, LocalSize::Dimension> constants_;
  std::optional<uint32_t> built_in_;
  Words built_in_ids_;
};

}  // namespace

uint64_t LocalSize::invocations(const VkSpecializationInfo* specialization) const {
  uint64_t product = 1;
  for (const Dimension& dimension : dimensions) {
    uint32_t value = dimension.value;
    for (uint32_t i = 0; specialization && i < specialization->mapEntryCount; ++i) {
      const VkSpecializationMapEntry& entry = specialization->pMapEntries[i];
      if (entry.constantID != dimension.constant_id || entry.size != sizeof value) continue;
      std::memcpy(&value, static_cast<const char*>(specialization->pData) + entry.offset,
                  entry.size);
    }
    product *= value;
  }
  return product;
}

std::map<std::string, LocalSize> local_sizes(Words code) {
  constexpr size_t header_words = 5;
  if (code.size() < header_words || code[0] != SpvMagicNumber) return {};
  Declarations declarations;
  for (code = code.subspan(header_words); !code.empty();) {
    const uint32_t length = code[0] >> SpvWordCountShift;
    if (length == 0 || length > code.size()) break;
    if (!declarations.read(code[0] & SpvOpCodeMask, code.subspan(1, length - 1))) break;
    code = code.subspan(length);
  }
  return declarations.sizes();
}

}  // namespace drawmeter::vulkan
