#include "tests/apps/vulkan/kit/layer_settings.h"

#include <vulkan/vulkan_core.h>

#include <cstdlib>
#include <list>
#include <sstream>
#include <string>

namespace scenes {
namespace {

#ifndef VK_EXT_layer_settings
using VkLayerSettingTypeEXT = int;

struct VkLayerSettingEXT {
  const char* layer;
  const char* name;
  VkLayerSettingTypeEXT type;
  uint32_t count;
  const void* values;
};

struct VkLayerSettingsCreateInfoEXT {
  VkStructureType type;
  const void* next;
  uint32_t count;
  const VkLayerSettingEXT* settings;
};
#endif

// One link of the chain, with a setting of ours and one of the same name for another layer.
class SettingLink {
 public:
  SettingLink(const std::string& word, const void* next)
      : name_(word.substr(0, word.find('='))), value_(word.substr(word.find('=') + 1)) {
    constexpr int bool32 = 0, uint32 = 3, string = 7;
    const bool is_truth = value_ == "true" || value_ == "false";
    const int type = is_truth ? bool32 : (std::isdigit(value_[0]) ? uint32 : string);
    number_ = is_truth ? value_ == "true" : std::strtoul(text_, nullptr, 10);
    settings_[0] = {"VK_LAYER_DRAWMETER_measure", name_.c_str(),
                    static_cast<VkLayerSettingTypeEXT>(type), 1,
                    type == string ? static_cast<const void*>(&text_) : &number_};
    settings_[1] = {"VK_LAYER_OTHER_tool", name_.c_str(),
                    static_cast<VkLayerSettingTypeEXT>(string), 1, &junk_};
    info_ = {static_cast<VkStructureType>(1000496000), next, 2, settings_};
  }

  const void* info() const { return &info_; }

 private:
  const std::string name_;
  const std::string value_;
  const char* const text_ = value_.c_str();
  const char* const junk_ = "junk";
  uint32_t number_ = 0;
  VkLayerSettingEXT settings_[2] = {};
  VkLayerSettingsCreateInfoEXT info_{};
};

void make_bare_instance() {
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance = nullptr;
  if (vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS)
    vkDestroyInstance(instance, nullptr);
}

}  // namespace

const void* layer_settings() {
  static std::list<SettingLink> links;
  const char* variable = std::getenv("SCENE_LAYER_SETTINGS");
  std::istringstream words(variable ? variable : "");
  const void* chain = nullptr;
  for (std::string word; words >> word;) {
    if (word == "late") {
      make_bare_instance();
    } else {
      chain = links.emplace_back(word, chain).info();
    }
  }
  return chain;
}

}  // namespace scenes
