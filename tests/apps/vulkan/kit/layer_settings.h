// VK_EXT_layer_settings for drawmeter's layer, from the variable SCENE_LAYER_SETTINGS.
#pragma once

namespace scenes {

// A chain for VkInstanceCreateInfo, or null. The variable holds words such as `count=2`, each
// passed as a boolean, a number or a string, whichever it looks like. With the word `late`, an
// instance without settings is made first.
const void* layer_settings();

}  // namespace scenes
