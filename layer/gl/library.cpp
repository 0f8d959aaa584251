// What libdrawmeter_gl.so exports to drawmeter's other libraries.
#include "layer/vulkan/entry.h"

extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
drawmeter_negotiate_vulkan(VkNegotiateLayerInterface* interface) {
  return drawmeter::vulkan::negotiate(*interface, /*measures_gl=*/true);
}

// Other installs know a copy of this library by this name. Older ones also call it, and are told
// to keep a session of their own.
extern "C" [[gnu::visibility("default")]] bool drawmeter_lend_session() { return false; }
