#include "cli/captures.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>

#include "cli/console.h"
#include "report/error.h"
#include "report/sidecar.h"

namespace drawmeter::cli {
namespace {

bool is_plain_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

// The pattern for glob(3) that matches whatever a `file=` pattern may become.
std::string glob_of(std::string_view pattern) {
  std::string glob;
  for (; !pattern.empty(); pattern.remove_prefix(1)) {
    if (pattern.starts_with("%n") || pattern.starts_with("%p")) {
      pattern.remove_prefix(1);
      glob += '*';
      continue;
    }
    if (pattern.starts_with("%%")) pattern.remove_prefix(1);
    if (std::strchr("*?[\\", pattern.front())) glob += '\\';
    glob += pattern.front();
  }
  return glob;
}

// The files that match and have a .json beside them.
std::vector<std::string> captures_matching(const std::string& glob_pattern) {
  glob_t found{};
  std::vector<std::string> paths;
  if (glob(glob_pattern.c_str(), GLOB_PERIOD, nullptr, &found) == 0) {
    std::copy_if(found.gl_pathv, found.gl_pathv + found.gl_pathc, std::back_inserter(paths),
                 [](const char* path) {
                   return is_plain_file(path) && is_plain_file(report::sidecar_path(path));
                 });
  }
  globfree(&found);
  return paths;
}

// A shared lock keeps writers out, but not another run that does the same. -1 if one has it.
int lock_against_writers(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0 || flock(fd, LOCK_SH | LOCK_NB) == 0) return fd;
  const int error = errno;
  close(fd);
  errno = error;
  return -1;
}

// Replaces `to` and its .json, unless there is no `from`.
bool move_capture(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return false;
  const std::string sidecar = report::sidecar_path(to);
  if (std::rename(report::sidecar_path(from).c_str(), sidecar.c_str()) != 0)
    unlink(sidecar.c_str());
  return true;
}

std::string current_of(const std::string& stem) { return stem + ".csv"; }
std::string former_of(const std::string& stem) { return stem + ".prev.csv"; }
std::string oldest_of(const std::string& stem) { return stem + ".prev.csv.old"; }

// Whether `path` is STEM.PID.csv.
bool stands_in_for(const std::string& stem, std::string_view path) {
  if (!path.starts_with(stem + '.')) return false;
  path.remove_prefix(stem.size() + 1);
  const size_t digits = path.find_first_not_of("0123456789");
  return digits > 0 && digits != path.npos && path.substr(digits) == ".csv";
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
  std::string path;
  bool is_fixed = true;
  for (size_t i = 0; i < pattern.size() && is_fixed; ++i) {
    const std::string_view next = std::string_view(pattern).substr(i, 2);
    is_fixed = next != "%n" && next != "%p";
    path += pattern[i];
    i += next == "%%";
  }
  const bool exists = is_fixed && access(path.c_str(), F_OK) == 0;
  if (exists && std::filesystem::is_directory(path)) {
    throw report::Refusal(fmt::format("{0} is a folder; name a file, as in -o {0}/%n.csv", path));
  }
  // Only a folder can have "." in it.
  if (!exists) path = path.substr(0, path.rfind('/') + 1);
  if (access((exists ? path : path + '.').c_str(), W_OK) != 0) {
    throw report::Refusal(fmt::format("cannot write to {}: {}; choose another place with -o", path,
                                      std::strerror(errno)));
  }
}

bool is_being_written(const std::string& path) {
  const int fd = lock_against_writers(path);
  if (fd >= 0) close(fd);
  return fd < 0 && errno == EWOULDBLOCK;
}

std::map<std::string, CaptureWatch::Version> CaptureWatch::look() const {
  // A later process puts its pid before an extension, or at the end if there is none.
  const std::string glob = glob_of(pattern_);
  std::vector<std::string> globs = {glob, glob + ".[0-9]*"};
  for (size_t dot = glob.find('.', glob.rfind('/')); dot != glob.npos;
       dot = glob.find('.', dot + 1)) {
    globs.push_back(std::string(glob).insert(dot, ".[0-9]*"));
  }
  std::map<std::string, Version> versions;
  for (const std::string& each : globs) {
    for (const std::string& path : captures_matching(each)) {
      struct stat status {};
      if (stat(report::sidecar_path(path).c_str(), &status) != 0) continue;
      versions[path] = {status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
                        status.st_size, status.st_ino};
    }
  }
  return versions;
}

std::vector<std::string> CaptureWatch::written() const {
  // One that has only been renamed, by another run, is not new.
  std::set<Version> known;
  for (const auto& [path, version] : before_) known.insert(version);
  std::map<Version, std::string> by_age;
  for (const auto& [path, version] : look()) {
    if (!known.contains(version)) by_age[version] = path;
  }
  std::vector<std::string> paths;
  paths.reserve(by_age.size());
  for (const auto& [version, path] : by_age) paths.push_back(path);
  return paths;
}

FormerCaptures::FormerCaptures(const std::vector<std::string>& command) {
  for (const std::string& word : command) {
    const std::string stem = absolute_path(word.substr(word.rfind('/') + 1));
    const std::string path = current_of(stem);
    // A CSV file that only shares its name with an argument may be the program's input.
    const bool is_capture = &word == &command.front() || is_plain_file(report::sidecar_path(path));
    if (!is_capture || !is_plain_file(path) || is_being_written(path)) continue;
    move_capture(former_of(stem), oldest_of(stem));
    move_capture(path, former_of(stem));
    moved_.push_back(stem);
  }
  for (const std::string& path : captures_matching(glob_of(absolute_path("%n.csv", true)))) {
    const int fd = path.ends_with(".prev.csv") ? -1 : lock_against_writers(path);
    if (fd >= 0) locked_[path.substr(0, path.rfind('.'))] = fd;
  }
}

FormerCaptures::~FormerCaptures() {
  std::vector<std::string> none;
  settle(none);
}

void FormerCaptures::settle(std::vector<std::string>& written) {
  for (const std::string& stem : std::exchange(moved_, {})) {
    if (is_plain_file(current_of(stem))) {
      unlink(oldest_of(stem).c_str());
      unlink(report::sidecar_path(oldest_of(stem)).c_str());
    } else {
      move_capture(former_of(stem), current_of(stem));
      move_capture(oldest_of(stem), former_of(stem));
    }
  }
  for (const auto& lock : std::exchange(locked_, {})) {
    const std::string& stem = lock.first;
    const auto stand_in = std::find_if(written.begin(), written.end(), [&](const auto& path) {
      return stands_in_for(stem, path) && !is_being_written(path);
    });
    if (stand_in != written.end() && move_capture(current_of(stem), former_of(stem)) &&
        move_capture(*stand_in, current_of(stem))) {
      say(fmt::format("{} is now {}, and the former capture is {}", *stand_in, current_of(stem),
                      former_of(stem)));
      *stand_in = current_of(stem);
    }
    close(lock.second);
  }
}

}  // namespace drawmeter::cli
