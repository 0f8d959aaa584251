// The captures that a run may write: where they go, and which they were.
#pragma once

#include <optional>
#include <string>

#include "measure/format/run_list.h"

namespace drawmeter::cli {

// Unlike os::absolute_path, it drops a leading "./".
// With `as_pattern`, a % in the current folder's name is doubled.
std::string absolute_path(const std::string& path, bool as_pattern = false);

// Throws if no process could write to this absolute `file=` pattern.
void check_writable(const std::string& pattern);

// While it lives, the programs that we start list their captures in it.
class ScopedRunList : public RunList {
 public:
  // With `keep_former`, a capture that a new one would overwrite becomes NAME.prev.csv.
  ScopedRunList(const std::string& pattern, bool keep_former);
  ScopedRunList(const ScopedRunList&) = delete;
  ScopedRunList& operator=(const ScopedRunList&) = delete;
  ~ScopedRunList();
};

// Where the capture is now, if it can be found: another run may have renamed it to .prev.
std::optional<std::string> present_path(const ListedCapture& capture);

}  // namespace drawmeter::cli
