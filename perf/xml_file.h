// The XML files that describe a GPU's counters: where they are, and their elements.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace drawmeter::perf {

inline constexpr const char* get_metrics_remedy =
    "drawmeter's `scripts/get-metrics` installs Mesa's metric files";

// Those that are searched without the `metrics` option, in order.
std::vector<std::string> metric_folders();

// It holds only during the visit.
class XmlElement {
 public:
  XmlElement(std::string_view tag, const char** attributes) : tag(tag), attributes_(attributes) {}

  // Empty if there is no such attribute.
  std::string operator[](std::string_view name) const;

  const std::string_view tag;

 private:
  const char** attributes_;  // Names and values in turn.
};

// Returns whether to go on. An error ends the reading, and is given the file's name and the line.
using XmlVisitor = std::function<Result<bool>(const XmlElement&)>;

// Visits each element's start, in order.
Result<void> read_xml_file(const std::string& path, const XmlVisitor& visit);

}  // namespace drawmeter::perf
