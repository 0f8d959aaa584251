#include "cli/captures.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "report/error.h"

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

// Beside the captures, where a program in a sandbox reaches it if it reaches them.
std::string make_list_file(const std::string& pattern) {
  const std::string folder = folder_of(fixed_part(pattern));
  for (std::string path : {folder == "/dev/" ? "/tmp/" : folder, std::string("/tmp/")}) {
    path += ".drawmeter-run-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) continue;
    close(descriptor);
    return path;
  }
  throw report::Refusal(fmt::format("cannot write to {}: {}; choose another place with -o", folder,
                                    std::strerror(errno)));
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
    throw report::Refusal(fmt::format("{0} is a folder; name a file, as in -o {0}/%n.csv", path));
  }
  if (access(path.c_str(), F_OK) != 0) path = folder_of(path);
  if (access(path.c_str(), W_OK) != 0) {
    throw report::Refusal(fmt::format("cannot write to {}: {}; choose another place with -o", path,
                                      std::strerror(errno)));
  }
}

OpenRunList::OpenRunList(const std::string& pattern, bool keep_former)
    : RunList(make_list_file(pattern)) {
  setenv(run_list_variable, path().c_str(), 1);
  setenv(keep_former_variable, keep_former ? "1" : "", 1);
}

OpenRunList::~OpenRunList() { unlink(path().c_str()); }

std::optional<std::string> present_path(const ListedCapture& capture) {
  for (const std::string& path : {capture.path, former_path(capture.path)}) {
    struct stat status {};
    if (stat(path.c_str(), &status) == 0 && status.st_ino == capture.inode) return path;
  }
  return std::nullopt;
}

}  // namespace drawmeter::cli
