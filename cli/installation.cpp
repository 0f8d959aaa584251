#include "cli/installation.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "config/environment.h"
#include "report/error.h"

namespace drawmeter::cli {
namespace {

constexpr const char* gl_library = "libdrawmeter_gl.so";

// The tree may have been moved, so only the way from our own folder is known.
std::filesystem::path beside_us(const char* relative) {
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
  return (self.parent_path() / relative).lexically_normal();
}

// `list` without `item`, where colons part the items.
std::string without(const std::string& item, const std::string& list) {
  std::string padded = fmt::format(":{}:", list);
  const std::string wanted = fmt::format(":{}:", item);
  for (size_t at = padded.find(wanted); at != padded.npos; at = padded.find(wanted)) {
    padded.erase(at, wanted.size() - 1);
  }
  return padded.size() < 2 ? "" : padded.substr(1, padded.size() - 2);
}

void switch_vulkan_on() {
  const std::string data = beside_us(DRAWMETER_BIN_TO_DATA);
  if (!std::filesystem::exists(data + "/vulkan/implicit_layer.d")) {
    throw report::Refusal(fmt::format(
        "the layer is not in {}/vulkan; build it all, and move the installed tree only as a whole",
        data));
  }
  if (data.find(':') != std::string::npos) {
    throw report::Refusal(
        fmt::format("the Vulkan loader cannot search {}; move it to a path with no colon", data));
  }
  const std::string others =
      without(data, variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share"));
  setenv("XDG_DATA_DIRS", (others.empty() ? data : data + ':' + others).c_str(), 1);
  setenv("DRAWMETER_ENABLE", "1", 1);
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
  if (others.empty()) return ours;
  const std::string first = others.substr(0, others.find_first_of(": "));
  const bool sanitizes =
      first.find("san.so") != first.npos || first.find("clang_rt.") != first.npos;
  return sanitizes ? others.insert(first.size(), ':' + ours) : ours + ':' + others;
}

void switch_gl_on() {
  const std::filesystem::path libraries = beside_us(DRAWMETER_BIN_TO_LIB);
  if (!std::filesystem::exists(libraries / gl_library)) return;
  const std::filesystem::path library = gl_folder(libraries) / gl_library;
  std::string entry = library;
  // LD_PRELOAD cannot hold a space, but it can hold a bare name that LD_LIBRARY_PATH leads to.
  if (entry.find(' ') != std::string::npos) {
    const std::string folders = variable("LD_LIBRARY_PATH");
    const std::string folder = library.parent_path();
    setenv("LD_LIBRARY_PATH", (folders.empty() ? folder : folders + ':' + folder).c_str(), 1);
    entry = library.filename();
  }
  setenv("LD_PRELOAD", preloading(entry, without(entry, variable("LD_PRELOAD"))).c_str(), 1);
}

}  // namespace

Installation installation() {
  const std::filesystem::path data = beside_us(DRAWMETER_BIN_TO_DATA);
  const std::filesystem::path libraries = beside_us(DRAWMETER_BIN_TO_LIB);
  return {.command = std::filesystem::read_symlink("/proc/self/exe"),
          .data_folder = data,
          .manifest = data / "vulkan/implicit_layer.d/VK_LAYER_DRAWMETER_implicit.json",
          .vulkan_library = libraries / "libdrawmeter_vulkan.so",
          .gl_library = libraries / gl_library,
          .can_have_32bit = std::string_view(DRAWMETER_PROCESSOR) == "x86_64",
          .has_32bit = gl_folder(libraries) != libraries};
}

void refuse_if_privileged() {
  if (!is_privileged()) return;
  throw report::Refusal(
      fmt::format("{} is set-uid or has file capabilities, so it cannot pass your environment on "
                  "to a program; undo that with `chmod ug-s` or `setcap -r`, and pass a "
                  "capability on with setpriv",
                  installation().command));
}

void switch_layers_on(const std::string& options) {
  switch_vulkan_on();
  switch_gl_on();
  setenv("DRAWMETER", options.c_str(), 1);
}

}  // namespace drawmeter::cli
