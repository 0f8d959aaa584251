#include "measure/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <cerrno>
#include <cstdio>

#include "config/environment.h"
#include "config/message.h"
#include "measure/files.h"

namespace drawmeter {
namespace {

constexpr std::string_view zstd_extension = ".zst";

// Names such as /dev/stdout lead to a file that belongs to whoever started the program.
bool names_a_descriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

std::string_view remedy(int error) {
  switch (error) {
    case ENOENT:
    case ENOTDIR:
      return "make its folder, or choose another file=";
    case EISDIR:
      return "give file= the name of a file";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "free some space, or write less with count=, a coarser mode or a .zst name";
    case EBADF:
      return "the program closed our descriptor, so capture only the frames before, with count=";
    case EPIPE:
      return "keep its reader running, or write to a file with file=";
    default:
      return "give file= a path that you can write to";
  }
}

// Moves the capture, with its .json, over the one that was kept before.
bool keep_as_former(const std::string& path) {
  const std::string former = former_path(path), sidecar = former + ".json";
  if (rename(path.c_str(), former.c_str()) != 0) return false;
  if (rename((path + ".json").c_str(), sidecar.c_str()) != 0) unlink(sidecar.c_str());
  return true;
}

}  // namespace

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)),
      run_list_(variable(run_list_variable)),
      keeps_former_(!variable(keep_former_variable).empty()) {}

bool OutputFile::exists() const { return access(path_.c_str(), F_OK) == 0; }

std::string OutputFile::check() const {
  if (path_.empty()) return {};
  struct stat status {};
  if (stat(path_.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) return failure("open", EISDIR);
    return access(path_.c_str(), W_OK) == 0 ? "" : failure("open", errno);
  }
  if (errno != ENOENT) return failure("open", errno);
  const std::string folder = path_.substr(0, path_.rfind('/') + 1) + ".";
  return access(folder.c_str(), W_OK | X_OK) == 0 ? "" : failure("open", errno);
}

std::string OutputFile::open() {
  if (!path_.empty()) return open_path();
  // Our own descriptor, since the program may close stderr and open something else in its place.
  const int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  return descriptor_.adopt(copy) ? "" : failure("open", errno);
}

std::string OutputFile::open_path() {
  constexpr int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY;
  constexpr int most_tries = 8;
  for (int i = 0; i < most_tries; ++i) {
    // Only the name that the user gave may be a link.
    const int opened = ::open(path_.c_str(), flags | (i > 0 ? O_NOFOLLOW : 0), 0666);
    struct stat status {};
    if (!descriptor_.adopt(opened) || fstat(descriptor_.get(), &status) != 0) {
      return failure("open", errno);
    }
    regular_ = S_ISREG(status.st_mode) && !names_a_descriptor(path_);
    if (!regular_) return {};
    if (claim()) return ftruncate(descriptor_.get(), 0) == 0 ? "" : failure("open", errno);
    close();
  }
  return failure("open", EBUSY);
}

// Whether the open file is ours to truncate. If not, `path_` is worth another try.
bool OutputFile::claim() {
  // A file system without locks gives another error, and is written all the same.
  if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    step_aside("another process is writing " + path_);
    return false;
  }
  // Whoever held the lock before us may have moved the file.
  struct stat opened {};
  struct stat named {};
  if (fstat(descriptor_.get(), &opened) != 0 || stat(path_.c_str(), &named) != 0) return false;
  if (opened.st_ino != named.st_ino) return false;
  const ListedCapture capture{opened.st_ino, path_};
  if (opened.st_size > 0 && run_list_.holds(capture)) {
    step_aside("an earlier process of this run wrote " + path_);
    return false;
  }
  if (opened.st_size > 0 && keeps_former_) {
    if (!keep_as_former(path_)) step_aside("cannot keep " + path_ + " as " + former_path(path_));
    return false;
  }
  run_list_.add(capture);
  return true;
}

void OutputFile::step_aside(const std::string& why) {
  path_ = tagged_path(path_, std::to_string(getpid()));
  say(why + "; writing " + path_);
}

std::string OutputFile::write(std::string_view lines) {
  // Each write is a complete zstd frame, so the file is whole at any moment.
  if (path_.ends_with(zstd_extension)) {
    compressed_.resize(ZSTD_compressBound(lines.size()));
    const size_t size =
        ZSTD_compress(compressed_.data(), compressed_.size(), lines.data(), lines.size(), 1);
    if (ZSTD_isError(size)) return failure("write", ENOMEM);
    lines = {compressed_.data(), size};
  }
  const int descriptor = descriptor_.get();
  if (descriptor < 0) return failure("write", EBADF);
  const int error = write_all(descriptor, lines);
  if (error == 0) {
    size_ += lines.size();
    return {};
  }
  const bool torn = regular_ && ftruncate(descriptor, static_cast<off_t>(size_)) != 0;
  return failure("write", error) + (torn ? "; its last row may be torn" : "");
}

std::string OutputFile::failure(std::string_view action, int error) const {
  return "cannot " + std::string(action) + " " + (path_.empty() ? "stderr" : path_) + ": " +
         error_text(error) + "; " + std::string(remedy(error));
}

std::string tagged_path(const std::string& path, const std::string& tag) {
  std::string_view stem = path;
  if (stem.ends_with(zstd_extension)) stem.remove_suffix(zstd_extension.size());
  const size_t dot = stem.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot > stem.rfind('/') + 1;
  return std::string(path).insert(has_extension ? dot : stem.size(), "." + tag);
}

}  // namespace drawmeter
