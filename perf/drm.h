// What the kernel's GPU drivers all answer alike.
#pragma once

#include <drm.h>

#include <string>

#include "perf/files.h"

namespace drawmeter::perf {

// To be asked first: any other driver would take the ioctls of one for its own.
inline std::string driver_name(const Descriptor& node) {
  char name[16] = {};
  drm_version version{.name_len = sizeof name - 1, .name = name};
  return node.ioctl(DRM_IOCTL_VERSION, &version) < 0 ? "" : name;
}

}  // namespace drawmeter::perf
