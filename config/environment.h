// What the environment and the command line say about this process.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/process.h"
#include "config/layer_settings.h"
#include "config/options.h"

namespace drawmeter {

struct Program {
  std::string name;  // The last part of its first argument, safe to use in a file's name.
  int pid = 0;
  std::vector<std::string> command;

  static Program current();
  static std::string name_from(std::string_view first_argument);
};

struct Settings {
  Options options;  // With absolute paths, and the placeholders filled in.
  Program program;
  bool from_intel_measure = false;
  bool file_has_placeholder = false;
  LayerSettings layer_settings;
};

// By DRAWMETER_DISABLE, or because the program is privileged.
bool is_disabled();

// Nothing if this process is not to be measured; a bad option has then been reported. An option in
// the environment overrides the same in `layer_settings`.
std::optional<Settings> settings_from_environment(const LayerSettings& layer_settings = {});

// Fills in %p, %n and %%.
std::string expand_placeholders(std::string_view path, const Program& program);

}  // namespace drawmeter
