#include "cli/output_file.h"

#include <fmt/core.h>

#include <cerrno>
#include <filesystem>
#include <utility>

#include "base/os/standalone.h"
#include "base/paths.h"
#include "measure/format/calls.h"
#include "measure/format/shaders.h"
#include "report/common/user_error.h"
#include "report/read/sidecar.h"

namespace drawmeter::cli {
namespace {

const os::Job remove_file("remove-file", [](const os::Job::Arguments& path) {
  os::remove_file(path.at(0));
  return std::string();
});

}  // namespace

OutputFile::OutputFile(std::string path, std::span<const std::string> inputs)
    : path_(std::move(path)) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  for (const std::string& input : inputs) {
    for (const std::string& file :
         {input, report::sidecar_path(input), input + std::string(calls_extension),
          input + std::string(shaders_extension)}) {
      if (fs::equivalent(as_path(path_), as_path(file), ignored))
        throw UserError(fmt::format("{} is the capture; write to another file", path_));
    }
  }
  // A link, a pipe or a device must not be replaced by a file.
  const Result<os::FileInfo> former = os::link_info(path_);
  if (path_ != "-" && (!former || former->kind == os::FileInfo::Kind::regular)) {
    temp_path_ = fmt::format("{}.{}.part", path_, os::process_id());
    file_ = os::open_nameless_file(as_text(as_path(path_).parent_path() / "."));
    if (file_) return;
    janitor_.emplace(remove_file, os::Job::Arguments{temp_path_});
  }
  file_ =
      path_ == "-" ? stdout : std::fopen((temp_path_.empty() ? path_ : temp_path_).c_str(), "wb");
  if (!file_) fail();
}

OutputFile::~OutputFile() {
  if (file_) close();
  if (!temp_path_.empty()) os::remove_file(temp_path_);
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::flush() {
  if (std::fflush(file_) != 0) fail();
}

void OutputFile::finish() {
  flush();
  if (!temp_path_.empty() && !janitor_ && !os::give_name(file_, temp_path_)) fail();
  if (!close()) fail();
  if (const auto renamed = temp_path_.empty() ? Result<void>() : os::rename_file(temp_path_, path_);
      !renamed)
    fail(renamed.error());
  temp_path_.clear();
}

bool OutputFile::close() {
  FILE* file = std::exchange(file_, nullptr);
  return (file == stdout ? std::fflush(file) : std::fclose(file)) == 0;
}

void OutputFile::fail(const Error& error) const {
  throw UserError(error.during("cannot write " + path_, "choose another path"));
}

}  // namespace drawmeter::cli
