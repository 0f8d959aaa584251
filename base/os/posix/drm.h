// What Linux's GPU drivers have in common: DRM nodes, and attributes in sysfs.
#pragma once

#include <drm.h>

#include "base/os/file.h"
#include "base/text.h"

namespace drawmeter::os {

// Ask this first: another driver would take one driver's ioctls for its own.
inline std::string drm_driver_name(const File& node) {
  char name[16] = {};
  drm_version version{.name_len = sizeof name - 1, .name = name};
  return node.ioctl(DRM_IOCTL_VERSION, &version) ? name : "";
}

// The first 4 KiB, which is all of a sysfs attribute or of a device tree property that we use.
inline std::string read_attribute(const std::string& path, std::string fallback = "") {
  return read_file(path, 4096).value_or(std::move(fallback));
}

inline std::optional<uint64_t> read_number(const std::string& path) {
  return parse_number<uint64_t>(trim(read_attribute(path)));
}

}  // namespace drawmeter::os
