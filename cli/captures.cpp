#include "cli/captures.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/os/standalone.h"
#include "report/common/user_error.h"

namespace drawmeter::cli {
namespace {

// The path that a pattern stands for; if that depends on the process, the folder that does not.
std::string fixed_part(const std::string& pattern) {
  std::string path;
  for (size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view next = std::string_view(pattern).substr(i, 2);
    if (next == "%n" || next == "%p") return path.substr(0, path.rfind('/') + 1);
    path += pattern[i];
    i += next == "%%";
  }
  return path;
}

std::string folder_of(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

[[noreturn]] void fail_to_write(const std::string& path, const Error& error) {
  throw UserError(error.during("cannot write to " + path, "choose another path with -o"));
}

// Beside the captures, where a program in a sandbox reaches it if it reaches them.
std::string make_list_file(const std::string& pattern) {
  const std::string folder = folder_of(fixed_part(pattern)), name = ".drawmeter-run-";
  Result<std::string> path = os::make_temp_file((folder == "/dev/" ? "/tmp/" : folder) + name);
  if (!path) path = os::make_temp_file("/tmp/" + name);
  if (!path) fail_to_write(folder, path.error());
  return *path;
}

}  // namespace

std::string absolute_path(const std::string& path, bool as_pattern) {
  if (path.empty() || path.starts_with('/')) return path;
  std::string folder;
  for (const char c : std::filesystem::current_path().string()) {
    folder.append(as_pattern && c == '%' ? 2 : 1, c);
  }
  return fmt::format("{}{}{}", folder, folder.ends_with('/') ? "" : "/",
                     path.starts_with("./") ? path.substr(2) : path);
}

void check_writable(const std::string& pattern) {
  std::string path = fixed_part(pattern);
  std::error_code ignored;
  const bool is_whole = pattern.ends_with('/') || !path.ends_with('/');
  if (is_whole && std::filesystem::is_directory(path, ignored)) {
    throw UserError(fmt::format("{0} is a folder; name a file, as in -o {0}/%n.csv", path));
  }
  if (!os::file_info(path)) path = folder_of(path);
  const Result<void> checked = os::check_writable(path);
  if (!checked) fail_to_write(path, checked.error());
}

ScopedRunList::ScopedRunList(const std::string& pattern, bool keep_former)
    : RunList(make_list_file(pattern)) {
  os::set_env(run_list_variable, path());
  os::set_env(keep_former_variable, keep_former ? "1" : "");
}

ScopedRunList::~ScopedRunList() { std::remove(path().c_str()); }

std::optional<std::string> present_path(const ListedCapture& capture) {
  for (const std::string& path : {capture.path, former_path(capture.path)}) {
    if (const auto info = os::file_info(path); info && info->id.inode == capture.inode) return path;
  }
  return std::nullopt;
}

}  // namespace drawmeter::cli
