#include "cli/installation.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/os/process.h"
#include "base/os/standalone.h"
#include "report/common/user_error.h"

namespace drawmeter::cli {
namespace {

constexpr const char* gl_library = "libdrawmeter_gl.so";

// The tree may have been moved, so only the path from our own folder is known.
std::filesystem::path relative_to_executable(const char* relative) {
  const std::filesystem::path self = os::executable_path();
  return (self.parent_path() / relative).lexically_normal();
}

std::string joined(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + ':' + second;
}

// A colon-separated `list` without `item`.
std::string without(const std::string& item, const std::string& list) {
  std::string padded = fmt::format(":{}:", list);
  const std::string wanted = fmt::format(":{}:", item);
  for (size_t at = padded.find(wanted); at != padded.npos; at = padded.find(wanted)) {
    padded.erase(at, wanted.size() - 1);
  }
  return padded.size() < 2 ? "" : padded.substr(1, padded.size() - 2);
}

void enable_vulkan() {
  const std::string data = relative_to_executable(DRAWMETER_BIN_TO_DATA);
  if (!std::filesystem::exists(data + "/vulkan/implicit_layer.d")) {
    throw UserError(
        fmt::format("the layer is not in {}/vulkan; build all targets, and move the installed tree "
                    "only as a whole",
                    data));
  }
  if (data.find(':') != std::string::npos) {
    throw UserError(
        fmt::format("the Vulkan loader cannot search {}; move it to a path with no colon", data));
  }
  os::set_env("XDG_DATA_DIRS", joined(data, without(data, os::data_folders())));
  os::set_env("DRAWMETER_ENABLE", "1");
}

// With the 32-bit libraries there is a folder for each platform, and in each process ld.so puts
// the right name in place of $PLATFORM.
std::filesystem::path gl_folder(const std::filesystem::path& libraries) {
  const bool has_32bit = std::filesystem::exists(libraries / "drawmeter/i686" / gl_library);
  return has_32bit ? libraries / "drawmeter/$PLATFORM" : libraries;
}

// Ours goes first, since an overlay ahead of it may call the driver directly. Only a sanitizer's
// runtime must stay first.
std::string preloading(const std::string& ours, std::string others) {
  const std::string first = others.substr(0, others.find_first_of(": "));
  const bool sanitizes =
      first.find("san.so") != first.npos || first.find("clang_rt.") != first.npos;
  return sanitizes ? others.insert(first.size(), ':' + ours) : joined(ours, others);
}

void enable_gl() {
  const std::filesystem::path libraries = relative_to_executable(DRAWMETER_BIN_TO_LIB);
  if (!std::filesystem::exists(libraries / gl_library)) return;
  const std::filesystem::path library = gl_folder(libraries) / gl_library;
  std::string entry = library;
  // LD_PRELOAD cannot hold a space, but it can hold a bare name that LD_LIBRARY_PATH leads to.
  if (entry.find(' ') != std::string::npos) {
    os::set_env("LD_LIBRARY_PATH", joined(os::get_env("LD_LIBRARY_PATH"), library.parent_path()));
    entry = library.filename();
  }
  os::set_env("LD_PRELOAD", preloading(entry, without(entry, os::get_env("LD_PRELOAD"))));
}

}  // namespace

Installation installation() {
  const std::filesystem::path data = relative_to_executable(DRAWMETER_BIN_TO_DATA);
  const std::filesystem::path libraries = relative_to_executable(DRAWMETER_BIN_TO_LIB);
  return {.data_folder = data,
          .manifest = data / "vulkan/implicit_layer.d/VK_LAYER_DRAWMETER_implicit.json",
          .vulkan_library = libraries / "libdrawmeter_vulkan.so",
          .gl_library = libraries / gl_library,
          .can_have_32bit = std::string_view(DRAWMETER_PROCESSOR) == "x86_64",
          .has_32bit = gl_folder(libraries) != libraries};
}

void check_not_privileged() {
  if (!os::is_privileged()) return;
  throw UserError(
      fmt::format("{} is set-uid or has file capabilities, so it cannot pass your environment on "
                  "to a program; undo that with `chmod ug-s` or `setcap -r`, and pass a "
                  "capability on with setpriv",
                  os::executable_path()));
}

void enable_layers(const std::string& options) {
  enable_vulkan();
  enable_gl();
  os::set_env("DRAWMETER", options);
}

}  // namespace drawmeter::cli
