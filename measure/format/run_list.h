// The captures that the processes of one `drawmeter run` have written. They list them in a file, so
// that none overwrites another's, and so that `run` knows which to report on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace drawmeter {

// Only `drawmeter run` sets these: to the list's path, and if a former capture is to be kept.
inline constexpr const char* run_list_variable = "DRAWMETER_RUN_LIST";
inline constexpr const char* keep_former_variable = "DRAWMETER_RUN_KEEP";

struct ListedCapture {
  uint64_t inode = 0;  // Tells it from another run's capture that has since taken its name.
  std::string path;

  bool operator==(const ListedCapture&) const = default;
};

// With no file at `path`, as outside a run or after its end, the list stays empty.
class RunList {
 public:
  explicit RunList(std::string path) : path_(std::move(path)) {}

  void add(const ListedCapture& capture) const;
  // Oldest first.
  std::vector<ListedCapture> captures() const;
  bool holds(const ListedCapture& capture) const;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

inline constexpr std::string_view zstd_extension = ".zst";

// "a/b.csv.zst" with the tag 7 is "a/b.7.csv.zst".
std::string tagged_path(const std::string& path, const std::string& tag);
// "a/b.csv" is kept as "a/b.prev.csv".
std::string former_path(const std::string& path);

}  // namespace drawmeter
