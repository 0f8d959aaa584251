// Each file lists the commands that it implements, with these macros.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <span>
#include <string_view>

#include "knobs.h"

#define ENTRY(name, ...) \
  { "vk" #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vk##name>(__VA_ARGS__)) }
// One that the FAIL knobs reach.
#define FALLIBLE(name, function)                                                             \
  ENTRY(name, [](auto... arguments) {                                                        \
    return must_fail("vk" #name) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : (function)(arguments...); \
  })
#define IGNORED(name) ENTRY(name, [](auto...) {})
#define SUCCEEDS(name) FALLIBLE(name, [](auto...) { return VK_SUCCESS; })

namespace mock_vulkan {

struct EntryPoint {
  std::string_view name;
  PFN_vkVoidFunction function;
};
using EntryPoints = std::span<const EntryPoint>;

EntryPoints instance_entry_points();
EntryPoints device_entry_points();
EntryPoints resource_entry_points();
EntryPoints command_entry_points();
EntryPoints query_entry_points();
EntryPoints performance_entry_points();
EntryPoints queue_entry_points();

PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char* name);
bool offers_extension(std::string_view name);

// Finds a structure in a pNext chain.
template <class T>
T* find_in(const void* chain, VkStructureType type) {
  for (auto* link = static_cast<const VkBaseInStructure*>(chain); link; link = link->pNext)
    if (link->sType == type) return reinterpret_cast<T*>(const_cast<VkBaseInStructure*>(link));
  return nullptr;
}

// Vulkan's way of returning a list: the count alone, or as many as fit.
template <class T, class List>
VkResult enumerate(const List& list, uint32_t* count, T* out) {
  if (!out) *count = list.size();
  *count = std::min<uint32_t>(*count, list.size());
  if (out) std::copy_n(list.begin(), *count, out);
  return *count < list.size() ? VK_INCOMPLETE : VK_SUCCESS;
}

}  // namespace mock_vulkan
