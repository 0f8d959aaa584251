// Options as Vulkan's tools give them: as named settings, one an option.
#pragma once

#include <string>
#include <vector>

#include "config/options.h"

namespace drawmeter {

struct LayerSetting {
  std::string name;
  std::string value;  // Empty for the default.
  std::string source;
  size_t line = 0;  // 0 if the source is no file.

  bool operator==(const LayerSetting&) const = default;
};

struct LayerSettings {
  std::vector<LayerSetting> list;  // Of two with one name, the later holds.
  std::optional<Error> error;      // Why a source could not be read.

  bool operator==(const LayerSettings&) const = default;
  // Names the sources, for a message.
  std::string sources() const;
};

// The error says where the bad setting stands.
Result<Options> parse_layer_settings(const LayerSettings& settings);

}  // namespace drawmeter
