// The program's VkDeviceCreateInfo, with what measuring would like added.
#pragma once

#include <string>
#include <vector>

#include "layer/vulkan/chain.h"
#include "layer/vulkan/instance.h"

namespace drawmeter::vulkan {

// What the device was created with. Measuring works without any of our additions.
struct Abilities {
  bool host_reset = false;
  bool calibration = false;
  bool frame_marks = false;      // The program enabled VK_EXT_frame_boundary,
  bool own_frame_marks = false;  // which the driver lacks, so it must not see them.
  bool several_gpus = false;
  std::vector<uint32_t> queues_by_family;
};

class DeviceRequest {
 public:
  DeviceRequest(const VkDeviceCreateInfo& original, const Gpu& gpu);
  DeviceRequest(const DeviceRequest&) = delete;

  void add_what_measuring_uses();

  const VkDeviceCreateInfo* info();
  const Abilities& abilities() const { return abilities_; }
  // The enabled extensions whose commands we cannot see, joined by commas.
  std::string unknown_extensions() const;

 private:
  bool enables(std::string_view extension) const;
  bool enable(const char* extension);
  bool enable_host_reset();
  template <class Features>
  bool switch_on_host_reset(VkStructureType type);

  const Gpu& gpu_;
  VkDeviceCreateInfo info_;
  std::vector<const char*> extensions_;
  ChainEditor editor_;
  VkPhysicalDeviceHostQueryResetFeatures host_reset_{};
  Abilities abilities_;
};

}  // namespace drawmeter::vulkan
