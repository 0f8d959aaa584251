// What the environment and the command line say about this process.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
};

// Nothing if this process is not to be measured; a bad option has then been reported.
std::optional<Settings> settings_from_environment();

// Fills in %p, %n and %%.
std::string expand_placeholders(std::string_view path, const Program& program);

}  // namespace drawmeter
