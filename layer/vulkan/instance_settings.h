// The settings that apply to a new instance: VK_EXT_layer_settings, and the settings file.
#pragma once

#include <vulkan/vulkan_core.h>

#include "config/layer_settings.h"

namespace drawmeter::vulkan {

LayerSettings settings_for(const VkInstanceCreateInfo& info);

}  // namespace drawmeter::vulkan
