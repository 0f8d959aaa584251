#include "measure/format/run_list.h"

#include <algorithm>

#include "base/os/file.h"
#include "base/text.h"

namespace drawmeter {

// An entry is the inode, a space, the path and a NUL. It is one write, so processes cannot mix.
void RunList::add(const ListedCapture& capture) const {
  const std::string entry = std::to_string(capture.inode) + ' ' + capture.path + '\0';
  const auto file = os::File::open(path_, os::File::writing | os::File::append | os::File::no_wait);
  if (file) static_cast<void>(file->write(entry));
}

std::vector<ListedCapture> RunList::captures() const {
  const std::string text = os::read_file(path_, SIZE_MAX).value_or("");
  std::vector<ListedCapture> captures;
  for (size_t start = 0, end = 0; (end = text.find('\0', start)) != text.npos; start = end + 1) {
    const std::string entry = text.substr(start, end - start);
    const size_t space = entry.find(' ');
    if (const auto inode = parse_number<uint64_t>(entry.substr(0, space))) {
      captures.push_back({*inode, entry.substr(space + 1)});
    }
  }
  return captures;
}

bool RunList::holds(const ListedCapture& capture) const {
  const std::vector<ListedCapture> all = captures();
  return std::find(all.begin(), all.end(), capture) != all.end();
}

std::string tagged_path(const std::string& path, const std::string& tag) {
  std::string_view stem = path;
  if (stem.ends_with(zstd_extension)) stem.remove_suffix(zstd_extension.size());
  const size_t dot = stem.rfind('.');
  const bool has_extension = dot != std::string_view::npos && dot > stem.rfind('/') + 1;
  return std::string(path).insert(has_extension ? dot : stem.size(), "." + tag);
}

std::string former_path(const std::string& path) { return tagged_path(path, "prev"); }

}  // namespace drawmeter
