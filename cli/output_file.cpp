#include "cli/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "report/error.h"
#include "report/sidecar.h"

namespace drawmeter::cli {

OutputFile::OutputFile(std::string path, const std::string& input) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::equivalent(path_, input, ignored) ||
      fs::equivalent(path_, report::sidecar_path(input), ignored)) {
    throw report::Refusal(fmt::format("{} is the capture; write to another file", path_));
  }
  // A link, a pipe or a device must not be replaced by a file.
  const fs::file_status status = fs::symlink_status(path_, ignored);
  if (path_ != "-" && (!fs::exists(status) || fs::is_regular_file(status))) {
    draft_ = fmt::format("{}.{}.part", path_, getpid());
  }
  file_ = path_ == "-" ? fdopen(dup(STDOUT_FILENO), "w")
                       : std::fopen((draft_.empty() ? path_ : draft_).c_str(), "we");
  if (!file_) refuse();
}

OutputFile::~OutputFile() {
  if (file_) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) refuse();
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) refuse();
}

void OutputFile::finish() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) refuse();
  if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) refuse();
  draft_.clear();
}

void OutputFile::refuse() const {
  throw report::Refusal(
      fmt::format("cannot write {}: {}; choose another place", path_, std::strerror(errno)));
}

}  // namespace drawmeter::cli
