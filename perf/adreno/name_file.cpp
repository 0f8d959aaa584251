#include "perf/adreno/name_file.h"

#include "base/os/file.h"
#include "perf/selection.h"
#include "perf/xml_file.h"

namespace drawmeter::perf::adreno {
namespace {

// Empty unless the enum's name is like "a6xx_sp_perfcounter_select".
std::string_view block_of_enum(Generation generation, const std::string& name) {
  for (const Group& group : groups_of(generation)) {
    const std::string block = lower_case(group.block());
    if (name == name_of(generation) + "_" + block + "_perfcounter_select") return group.block();
  }
  return {};
}

Result<std::vector<Event>> read_events(Generation generation, const std::string& path) {
  std::vector<Event> events;
  std::string_view block;
  const Result<void> read = read_xml_file(path, [&](const XmlElement& element) -> Result<bool> {
    if (element.tag != "value" && element.tag != "doc") {
      block = element.tag == "enum" ? block_of_enum(generation, element["name"]) : "";
    }
    if (element.tag != "value" || block.empty()) return true;
    // From a7xx on, the generation comes before it.
    constexpr std::string_view prefix = "PERF_";
    const std::string name = element["name"];
    const size_t start = name.find(prefix);
    const std::optional<uint16_t> selector = parse_hex_or_decimal<uint16_t>(element["value"]);
    if (start == std::string::npos || !selector) {
      return Error{"a countable needs a name with PERF_ in it, and a value below 65536"};
    }
    events.push_back({std::string(block), name.substr(start + prefix.size()), *selector});
    return true;
  });
  if (!read) return Error{read.error().reason, get_metrics_remedy};
  return events;
}

// Older versions of Mesa have every generation's in a6xx.xml.
Result<std::vector<Event>> events_in_folder(Generation generation, const std::string& folder) {
  for (const std::string& name : {name_of(generation) + "_perfcntrs", std::string("a6xx")}) {
    const std::string path = std::string(folder).append("/").append(name).append(".xml");
    if (os::file_info(path)) return read_events(generation, path);
  }
  return std::vector<Event>();
}

}  // namespace

Result<std::vector<Event>> find_event_names(Generation generation, const std::string& metrics) {
  for (const std::string& place : metrics.empty() ? metric_folders() : std::vector{metrics}) {
    const bool is_file = !metrics.empty() && !os::names_in(place);
    Result<std::vector<Event>> events =
        is_file ? read_events(generation, place) : events_in_folder(generation, place);
    if (!events || !events->empty()) return events;
  }
  if (metrics.empty()) return std::vector<Event>();
  return Error{metrics + " has no names of an " + name_of(generation) + "'s countables",
               get_metrics_remedy};
}

}  // namespace drawmeter::perf::adreno
