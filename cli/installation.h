// Finds the layers beside this program, and switches them on for its children.
#pragma once

#include <string>

namespace drawmeter::cli {

// Changes this process's environment. Refuses if the Vulkan layer's manifest is missing.
void switch_layers_on(const std::string& options);

}  // namespace drawmeter::cli
