// Finds the layers beside this program, and switches them on for its children.
#pragma once

#include <string>

namespace drawmeter::cli {

// Where the parts must be, whether or not they are.
struct Installation {
  std::string command, data_folder, manifest, vulkan_library, gl_library;
  bool can_have_32bit = false;
  bool has_32bit = false;
};

Installation installation();

// A privileged command has lost part of the user's environment, which a program would then lack.
void refuse_if_privileged();

// Changes this process's environment. Refuses if the Vulkan layer's manifest is missing.
void switch_layers_on(const std::string& options);

}  // namespace drawmeter::cli
