#pragma once

#include "tests/apps/vulkan/kit/commands.h"

namespace scenes {

// An X window with a swapchain. Nothing is drawn in it: presenting is there to end frames.
class Window {
 public:
  explicit Window(Gpu& gpu);

  void acquire();
  void present();

 private:
  Gpu* gpu_;
  VkSwapchainKHR swapchain_;
  VkFence acquired_;
  std::vector<VkImage> images_;
  uint32_t index_ = 0;
};

}  // namespace scenes
