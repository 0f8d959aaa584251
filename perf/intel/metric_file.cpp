#include "perf/intel/metric_file.h"

#include <algorithm>

#include "base/os/file.h"
#include "perf/selection.h"
#include "perf/xml_file.h"

namespace drawmeter::perf::intel {
namespace {

std::optional<uint32_t> hexadecimal(const std::string& text) {
  return parse_hex_or_decimal<uint32_t>(text.starts_with("0x") ? text : "0x" + text);
}

// Each step returns whether to read on.
struct MetricParser {
  Result<bool> take(const XmlElement& element) {
    // Adreno's files may be in the same folder.
    if (element.tag == "database" && !only_chipset.empty()) return pass_over();
    if (element.tag == "set") return add_set(element);
    if (sets.empty()) return true;
    if (element.tag == "counter") return add_counter(element);
    if (element.tag == "register_config") return add_register_list(element);
    return element.tag == "register" ? add_register(element) : true;
  }

  bool pass_over() {
    is_for_another = true;
    return false;
  }

  Result<bool> add_set(const XmlElement& set) {
    if (sets.empty() && !only_chipset.empty() && set["chipset"] != only_chipset) return pass_over();
    sets.push_back({.name = set["symbol_name"],
                    .description = set["name"],
                    .uuid = set["hw_config_guid"],
                    .chipset = set["chipset"],
                    .availability = set["availability"],
                    .for_media = set["oa_format"].find("MPEC") != std::string::npos});
    if (!sets.back().name.empty() && sets.back().uuid.size() == 36) return true;
    return Error{"a <set> needs a symbol_name and a hw_config_guid of 36 characters"};
  }

  Result<bool> add_counter(const XmlElement& counter) {
    if (counter["symbol_name"].empty()) return Error{"a <counter> needs a symbol_name"};
    const std::string type = counter["data_type"];
    sets.back().counters.push_back({.name = counter["symbol_name"],
                                    .equation = counter["equation"],
                                    .units = counter["units"],
                                    .group = counter["mdapi_group"],
                                    .description = counter["description"],
                                    .floating = type == "float" || type == "double",
                                    .availability = counter["availability"]});
    return true;
  }

  Result<bool> add_register_list(const XmlElement& list) {
    constexpr std::string_view types[] = {"NOA", "OA", "FLEX"};
    const auto* type = std::find(std::begin(types), std::end(types), list["type"]);
    if (type == std::end(types)) return Error{"a <register_config> needs the type NOA, OA or FLEX"};
    sets.back().registers.push_back(
        {.list = static_cast<RegisterList>(type - types), .availability = list["availability"]});
    return true;
  }

  Result<bool> add_register(const XmlElement& entry) {
    const std::optional<uint32_t> address = hexadecimal(entry["address"]);
    const std::optional<uint32_t> value = hexadecimal(entry["value"]);
    if (!address || !value || sets.back().registers.empty()) {
      return Error{"a <register> needs a hexadecimal address and value, and a <register_config>"};
    }
    sets.back().registers.back().registers.push_back({*address, *value});
    return true;
  }

  std::string_view only_chipset;
  std::vector<SetText> sets;
  bool is_for_another = false;
};

std::vector<SetText> sets_in_folder(const std::string& folder, const Chip& chip,
                                    std::vector<Error>& notices) {
  const std::string prefix = folder + "/";
  std::vector<std::string> names = os::names_in(folder).value_or({});
  for (const std::string& chipset : chip.chipsets()) {
    for (std::string& name : names) {
      if (!name.ends_with(".xml")) continue;
      Result<std::vector<SetText>> sets = read_metric_file(prefix + name, chipset);
      if (sets && !sets->empty()) return std::move(*sets);
      if (sets) continue;
      notices.push_back(sets.error());
      name.clear();  // Once is enough.
    }
  }
  return {};
}

Result<std::vector<SetText>> sets_in_file(const std::string& path, const Chip& chip,
                                          std::vector<Error>& notices) {
  Result<std::vector<SetText>> sets = read_metric_file(path);
  if (!sets) return sets;
  const std::string& chipset = sets->front().chipset;
  const std::vector<std::string> fitting = chip.chipsets();
  if (std::count(fitting.begin(), fitting.end(), chipset) > 0) return sets;
  const Error mismatch{
      path + " is for " + in_quotes(chipset) + ", but this GPU is " + fitting.front(),
      "pass the folder with all the metric files, and the right one is chosen"};
  if (!chipset.starts_with(chip.platform.name) && chip.platform.name != unlisted_platform)
    return mismatch;
  // A GPU's size is partly inferred, so there the user decides.
  notices.push_back(mismatch);
  return sets;
}

}  // namespace

Result<std::vector<SetText>> read_metric_file(const std::string& path,
                                              std::string_view only_chipset) {
  MetricParser parser{only_chipset};
  const Result<void> read =
      read_xml_file(path, [&](const XmlElement& element) { return parser.take(element); });
  if (!read) return Error{read.error().reason, get_metrics_remedy};
  if (!parser.sets.empty() || parser.is_for_another) return std::move(parser.sets);
  return Error{"cannot read " + path + ": it has no <set>", get_metrics_remedy};
}

Result<std::vector<SetText>> find_metric_sets(const Chip& chip, const std::string& metrics,
                                              std::vector<Error>& notices) {
  if (!metrics.empty() && !os::names_in(metrics)) return sets_in_file(metrics, chip, notices);
  for (const std::string& folder : metrics.empty() ? metric_folders() : std::vector{metrics}) {
    std::vector<SetText> sets = sets_in_folder(folder, chip, notices);
    if (!sets.empty()) return sets;
  }
  if (metrics.empty()) return std::vector<SetText>();
  return Error{"no metric file in " + metrics + " is for " + chip.chipsets().front(),
               get_metrics_remedy};
}

}  // namespace drawmeter::perf::intel
