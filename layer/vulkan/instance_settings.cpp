#include "layer/vulkan/instance_settings.h"

#include <span>

#include "base/text.h"
#include "config/settings_file.h"
#include "layer/vulkan/chain.h"

namespace drawmeter::vulkan {
namespace {

// VK_EXT_layer_settings is newer than the oldest headers that we build with.
constexpr auto layer_settings_type = static_cast<VkStructureType>(1000496000);

// VkLayerSettingEXT
struct GivenSetting {
  enum class Type : uint32_t { bool32, int32, int64, uint32, uint64, float32, float64, string };

  const char* layer;
  const char* name;
  Type type;
  uint32_t count;
  const void* values;
};

// VkLayerSettingsCreateInfoEXT
struct GivenSettings {
  VkStructureType type;
  const void* next;
  uint32_t count;
  const GivenSetting* settings;
};

template <class Number>
std::string number_at(const void* values, size_t index) {
  char digits[32];
  const Number number = static_cast<const Number*>(values)[index];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::string value_at(const GivenSetting& given, size_t index) {
  using Type = GivenSetting::Type;
  switch (given.type) {
    case Type::bool32:
      return static_cast<const VkBool32*>(given.values)[index] ? "true" : "false";
    case Type::int32:
      return number_at<int32_t>(given.values, index);
    case Type::int64:
      return number_at<int64_t>(given.values, index);
    case Type::uint32:
      return number_at<uint32_t>(given.values, index);
    case Type::uint64:
      return number_at<uint64_t>(given.values, index);
    case Type::float32:
      return number_at<float>(given.values, index);
    case Type::float64:
      return number_at<double>(given.values, index);
    case Type::string:
      const char* text = static_cast<const char* const*>(given.values)[index];
      return text ? text : "";
  }
  return "?";
}

// Only `counters` takes several values.
LayerSetting to_setting(const GivenSetting& given) {
  LayerSetting setting{.name = lower_case(given.name), .source = "VK_EXT_layer_settings"};
  for (size_t index = 0; given.values && index < given.count; ++index) {
    setting.value.append(index > 0 ? "+" : "").append(value_at(given, index));
  }
  return setting;
}

std::vector<LayerSetting> settings_in_chain(const void* chain) {
  std::vector<LayerSetting> found;
  // The chain may hold several.
  while (const auto* info = find_in_chain<GivenSettings>(chain, layer_settings_type)) {
    for (const GivenSetting& given : std::span(info->settings, info->settings ? info->count : 0)) {
      const bool is_ours =
          given.layer && std::string_view(given.layer).starts_with("VK_LAYER_DRAWMETER_");
      if (is_ours && given.name) found.push_back(to_setting(given));
    }
    chain = info->next;
  }
  return found;
}

}  // namespace

// The user's file overrides the program, as with Khronos's layers.
LayerSettings settings_for(const VkInstanceCreateInfo& info) {
  static const LayerSettings& from_file = *new LayerSettings(read_settings_file());
  LayerSettings settings{settings_in_chain(info.pNext), from_file.error};
  settings.list.insert(settings.list.end(), from_file.list.begin(), from_file.list.end());
  return settings;
}

}  // namespace drawmeter::vulkan
