// The captures that a run may write: which they were, and what becomes of the former ones.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace drawmeter::cli {

// `path` from the root. With `as_pattern`, a % in the current folder's name is doubled.
std::string absolute_path(const std::string& path, bool as_pattern = false);

// Refuses a `file=` pattern, from the root, that no process could write to.
void check_writable(const std::string& pattern);

// Whether a process still has the capture open to write it.
bool is_being_written(const std::string& path);

// Notices the captures that are written to a `file=` pattern while it lives.
class CaptureWatch {
 public:
  explicit CaptureWatch(std::string pattern) : pattern_(std::move(pattern)), before_(look()) {}

  // Oldest first.
  std::vector<std::string> written() const;

 private:
  using Version = std::tuple<int64_t, int64_t, uint64_t>;  // Time of change, size and inode.
  std::map<std::string, Version> look() const;

  std::string pattern_;
  std::map<std::string, Version> before_;
};

// Keeps NAME.csv in the current folder as NAME.prev.csv, if and only if the run writes a new one.
//
// A capture that a word of the command names is moved beforehand, so that the new one has its name
// from the start. A script may start any program, though, so the other captures are locked. The
// layer then takes them to be in use and writes NAME.PID.csv, which is renamed afterwards.
class FormerCaptures {
 public:
  explicit FormerCaptures(const std::vector<std::string>& command);
  FormerCaptures(const FormerCaptures&) = delete;
  FormerCaptures& operator=(const FormerCaptures&) = delete;
  ~FormerCaptures();

  // Puts every file in its place, and updates the paths of those that the run has `written`.
  void settle(std::vector<std::string>& written);

 private:
  std::vector<std::string> moved_;     // Paths without ".csv", as are the keys below.
  std::map<std::string, int> locked_;  // With the descriptor that holds the lock.
};

}  // namespace drawmeter::cli
