// Writing to the file system. Each function returns errno, or 0.
#pragma once

#include <string>
#include <string_view>

namespace drawmeter {

// Waits for a descriptor that would block.
int write_all(int descriptor, std::string_view bytes);

// Puts a file in place whole or not at all.
int replace_file(const std::string& path, std::string_view content);

// Makes a folder and those above it.
int make_folders(const std::string& path);

}  // namespace drawmeter
