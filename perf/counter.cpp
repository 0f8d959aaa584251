#include "perf/counter.h"

#include <algorithm>

namespace drawmeter::perf {

std::vector<std::string> group_path(std::string_view path) {
  std::vector<std::string> groups;
  while (!path.empty()) {
    const std::string_view group = path.substr(0, path.find('/'));
    if (!group.empty()) groups.emplace_back(group);
    path.remove_prefix(std::min(path.size(), group.size() + 1));
  }
  return groups;
}

}  // namespace drawmeter::perf
