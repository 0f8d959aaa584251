// A folder for a subcommand's own files, which goes with them at the end of a scope.
#pragma once

#include <filesystem>

#include "base/os/process.h"
#include "base/os/standalone.h"
#include "base/paths.h"
#include "report/common/user_error.h"

namespace drawmeter::cli {

class TempFolder {
 public:
  explicit TempFolder(const std::string& subcommand) {
    const std::string name = "/drawmeter-" + subcommand + "-";
    auto made = os::make_temp_folder(os::get_env("TMPDIR", os::temp_folder()) + name);
    if (!made) made = os::make_temp_folder(os::temp_folder() + name);
    if (!made) throw UserError(made.error().during("cannot make a temporary folder", "set TMPDIR"));
    // A program may change its working folder.
    path = as_text(std::filesystem::absolute(as_path(*made)));
  }
  TempFolder(const TempFolder&) = delete;
  ~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(as_path(path), ignored);
  }

  std::string path;
};

}  // namespace drawmeter::cli
