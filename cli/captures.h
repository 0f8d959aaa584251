// The captures that a run may write: where they go, and which they were.
#pragma once

#include <optional>
#include <string>

#include "measure/run_list.h"

namespace drawmeter::cli {

// `path` from the root. With `as_pattern`, a % in the current folder's name is doubled.
std::string absolute_path(const std::string& path, bool as_pattern = false);

// Refuses a `file=` pattern, from the root, that no process could write to.
void check_writable(const std::string& pattern);

// While it lives, the programs that we start list their captures in it.
class OpenRunList : public RunList {
 public:
  // With `keep_former`, a capture that is in the way of a new one becomes NAME.prev.csv.
  OpenRunList(const std::string& pattern, bool keep_former);
  OpenRunList(const OpenRunList&) = delete;
  OpenRunList& operator=(const OpenRunList&) = delete;
  ~OpenRunList();
};

// Where the capture is now, if it can be found: another run may have kept it as the former one.
std::optional<std::string> present_path(const ListedCapture& capture);

}  // namespace drawmeter::cli
