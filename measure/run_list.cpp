#include "measure/run_list.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "config/text.h"
#include "measure/files.h"
#include "measure/output_file.h"

namespace drawmeter {

// An entry is the inode, a space, the path and a NUL. It is one write, so processes cannot mix.
void RunList::add(const ListedCapture& capture) const {
  const std::string entry = std::to_string(capture.inode) + ' ' + capture.path + '\0';
  const int descriptor = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return;
  write_all(descriptor, entry);
  close(descriptor);
}

std::vector<ListedCapture> RunList::captures() const {
  const int descriptor = open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return {};
  std::string text;
  char buffer[4096];
  for (ssize_t count = 0; (count = read(descriptor, buffer, sizeof buffer)) > 0;) {
    text.append(buffer, static_cast<size_t>(count));
  }
  close(descriptor);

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

std::string former_path(const std::string& path) { return tagged_path(path, "prev"); }

}  // namespace drawmeter
