#include "cli/captures.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/os/standalone.h"
#include "base/paths.h"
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

constexpr const char* list_prefix = ".drawmeter-run-";

// Those of runs that were killed together with their janitor.
void remove_dead_lists(const std::string& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(as_path(folder), error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string path = as_text(entry->path());
    if (!as_text(entry->path().filename()).starts_with(list_prefix)) continue;
    const std::vector<RunNote> notes = notes_in(os::read_file(path, 64).value_or(""));
    if (!notes.empty() && notes[0].kind == RunNote::Kind::owner && !os::is_running(notes[0].pid) &&
        !is_being_written(path)) {
      os::remove_file(path);
    }
  }
}

// Beside the captures, where a program in a sandbox reaches it if it reaches them.
std::string make_list_file(const std::string& pattern) {
  const std::string folder = capture_folder(pattern), name = list_prefix;
  remove_dead_lists(folder);
  const std::string elsewhere = os::temp_folder() + '/';
  Result<std::string> path = os::make_temp_file((folder == "/dev/" ? elsewhere : folder) + name);
  if (!path) path = os::make_temp_file(elsewhere + name);
  if (!path) fail_to_write(folder, path.error());
  return *path;
}

}  // namespace

std::string as_pattern(const std::string& path) {
  std::string pattern;
  for (const char c : path) pattern.append(c == '%' ? 2 : 1, c);
  return pattern;
}

std::string absolute_path(const std::string& path, bool is_pattern) {
  if (path.empty() || as_path(path).has_root_path()) return os::absolute_path(path);
  const std::string folder = as_text(std::filesystem::current_path());
  return os::absolute_path(fmt::format("{}{}{}", is_pattern ? as_pattern(folder) : folder,
                                       folder.ends_with('/') ? "" : "/",
                                       path.starts_with("./") ? path.substr(2) : path));
}

void check_writable(const std::string& pattern) {
  std::string path = fixed_part(pattern);
  std::error_code ignored;
  const bool is_whole = pattern.ends_with('/') || !path.ends_with('/');
  if (is_whole && std::filesystem::is_directory(as_path(path), ignored)) {
    throw UserError(fmt::format("{0} is a folder; name a file, as in -o {0}/%n.csv", path));
  }
  if (!os::file_info(path)) path = folder_of(path);
  const Result<void> checked = os::check_writable(path);
  if (!checked) fail_to_write(path, checked.error());
}

std::string capture_folder(const std::string& pattern) { return folder_of(fixed_part(pattern)); }

bool is_special_file(const std::string& path) {
  const Result<os::FileInfo> info = os::file_info(path);
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/") || (info && info->kind != os::FileInfo::Kind::regular);
}

bool is_being_written(const std::string& path) {
  const auto file = os::File::open(path, os::File::reading | os::File::no_wait);
  return file && !file->try_lock();
}

ScopedRunList::ScopedRunList(const std::string& pattern, bool keep_former)
    : RunList(make_list_file(pattern)) {
  if (auto opened = os::File::open(path(), os::File::reading)) file_ = std::move(*opened);
  file_.try_lock();
  note(RunNote::Kind::owner, "");
  os::set_env(run_list_variable, path());
  os::set_env(keep_former_variable, keep_former ? "1" : "");
}

ScopedRunList::~ScopedRunList() { os::remove_file(path()); }

std::vector<ListedCapture> ScopedRunList::captures() const {
  // One that was left empty is listed again by whoever writes it.
  std::vector<ListedCapture> all = captures_in(text());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

const std::string& ScopedRunList::text() const {
  return text_ += file_.read_up_to(SIZE_MAX).value_or("");
}

StaleCapture::StaleCapture(std::string path) : path_(std::move(path)) {
  if (!is_special_file(path_) && os::file_info(path_).value_or({}).size > 0)
    written_ns_ = os::written_ns(path_).value_or(0);
}

std::optional<std::string> StaleCapture::move_away() const {
  const std::string aside = path_ + ".old";
  const bool is_stale =
      written_ns_ != 0 && written_ns_ == os::written_ns(path_) && !is_being_written(path_);
  return is_stale && move_capture(path_, aside) ? std::optional(aside) : std::nullopt;
}

std::optional<std::string> present_path(const ListedCapture& capture) {
  for (const std::string& path : {capture.path, former_path(capture.path)}) {
    if (const auto info = os::file_info(path); info && info->id.inode == capture.inode) return path;
  }
  return std::nullopt;
}

}  // namespace drawmeter::cli
