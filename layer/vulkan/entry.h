// The Vulkan layer, as the two libraries that hold it offer it to the loader.
#pragma once

#include <vulkan/vk_layer.h>

namespace drawmeter::vulkan {

// libdrawmeter_gl.so exports negotiate() under this name. Installs of any version meet through it,
// so it stays a C function with the loader's signature.
inline constexpr char negotiate_symbol[] = "drawmeter_negotiate_vulkan";

// `measures_gl` says that the same library measures the program's GL.
VkResult negotiate(VkNegotiateLayerInterface& interface, bool measures_gl);

}  // namespace drawmeter::vulkan
