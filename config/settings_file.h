// vk_layer_settings.txt, which all of Vulkan's layers share.
#pragma once

#include <string>
#include <string_view>

#include "config/layer_settings.h"

namespace drawmeter {

// Our settings in the file that Khronos's layers would read, if there is one.
LayerSettings read_settings_file();

// Our settings in `text`, which is from the file `path`.
LayerSettings parse_settings_file(std::string_view text, const std::string& path);

}  // namespace drawmeter
