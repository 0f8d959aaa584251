// The entry point of libdrawmeter_vulkan.so. A process has one core: if libdrawmeter_gl.so is
// preloaded, the layer in that library does the work, and this one only forwards to it.
#include <atomic>

#include "base/os/process.h"
#include "layer/vulkan/entry.h"
#include "measure/process.h"

namespace {

const auto preloaded = reinterpret_cast<PFN_vkNegotiateLoaderLayerInterfaceVersion>(
    drawmeter::os::find_symbol(nullptr, drawmeter::vulkan::negotiate_symbol));
[[maybe_unused]] const bool sees_ends =
    preloaded || drawmeter::is_disabled() ||
    drawmeter::guarded(drawmeter::whole_process, drawmeter::os::catch_sudden_ends);

std::atomic<PFN_vkGetInstanceProcAddr> lookup;

// Older installs know another copy of the layer only by the file that this function is in.
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL forward_lookup(VkInstance instance, const char* name) {
  return lookup.load()(instance, name);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* interface) {
  using namespace drawmeter;
  const VkResult result = preloaded ? preloaded(interface) : vulkan::negotiate(*interface, false);
  if (!preloaded || result != VK_SUCCESS) return result;
  lookup = interface->pfnGetInstanceProcAddr;
  interface->pfnGetInstanceProcAddr = forward_lookup;
  return result;
}
