#include "perf/intel/metric_file.h"

#include <expat.h>

#include <algorithm>
#include <memory>

#include "base/os/file.h"
#include "base/os/process.h"
#include "perf/selection.h"

namespace drawmeter::perf::intel {
namespace {

constexpr std::string_view where_to_get =
    "Intel's metric files are the oa-*.xml in the source of IGT GPU Tools and of Mesa";

// Ten times Intel's largest.
constexpr size_t max_file_size = 32 << 20, max_elements = 500'000;

class Attributes {
 public:
  explicit Attributes(const char** pairs) : pairs_(pairs) {}

  std::string operator[](std::string_view name) const {
    for (const char** pair = pairs_; *pair; pair += 2) {
      if (name == pair[0]) return pair[1];
    }
    return {};
  }

  std::optional<uint32_t> hexadecimal(std::string_view name) const {
    const std::string text = (*this)[name];
    return parse_hex_or_decimal<uint32_t>(text.starts_with("0x") ? text : "0x" + text);
  }

 private:
  const char** pairs_;
};

class MetricParser {
 public:
  explicit MetricParser(std::string_view only_chipset) : only_chipset_(only_chipset) {
    if (!expat_) throw std::bad_alloc();
    XML_SetUserData(expat_.get(), this);
    XML_SetStartElementHandler(expat_.get(), [](void* self, const char* name, const char** pairs) {
      static_cast<MetricParser*>(self)->on_element(name, Attributes(pairs));
    });
    // Entities can swell a small file, and Intel's have none.
    XML_SetStartDoctypeDeclHandler(
        expat_.get(), [](void* self, const char*, const char*, const char*, int) {
          static_cast<MetricParser*>(self)->stop("a DOCTYPE is not allowed");
        });
  }

  // On failure, the reason is to follow the file's name.
  Result<std::vector<SetText>> parse(const os::File& file) {
    std::vector<char> chunk(16 << 10);
    for (size_t total = 0; total <= max_file_size;) {
      const Result<size_t> size = file.read(chunk.data(), chunk.size());
      if (!size) return Error{": " + size.error().reason};
      const bool ended = *size == 0;
      if (XML_Parse(expat_.get(), chunk.data(), *size, ended) != XML_STATUS_OK) return stopped();
      if (ended && sets_.empty()) return Error{": it has no <set>"};
      if (ended) return std::move(sets_);
      total += *size;
    }
    return Error{": it is too large"};
  }

 private:
  Result<std::vector<SetText>> stopped() {
    if (is_for_another_) return std::vector<SetText>();
    const char* reason = problem_ ? problem_ : XML_ErrorString(XML_GetErrorCode(expat_.get()));
    return Error{", line " + std::to_string(XML_GetCurrentLineNumber(expat_.get())) + ": " +
                 reason};
  }

  void stop(const char* problem) {
    problem_ = problem;
    XML_StopParser(expat_.get(), XML_FALSE);
  }

  // No exception may pass through Expat.
  void on_element(std::string_view name, const Attributes& attributes) noexcept try {
    if (++elements_ > max_elements) return stop("there are too many elements");
    if (name == "set") return add_set(attributes);
    if (sets_.empty()) return;
    if (name == "counter") add_counter(attributes);
    if (name == "register_config") add_register_list(attributes);
    if (name == "register") add_register(attributes);
  } catch (const std::bad_alloc&) {
    stop("out of memory");
  }

  void add_set(const Attributes& set) {
    sets_.push_back({.name = set["symbol_name"],
                     .description = set["name"],
                     .uuid = set["hw_config_guid"],
                     .chipset = set["chipset"],
                     .availability = set["availability"],
                     .for_media = set["oa_format"].find("MPEC") != std::string::npos});
    is_for_another_ = !only_chipset_.empty() && sets_.front().chipset != only_chipset_;
    if (is_for_another_ || sets_.back().name.empty() || sets_.back().uuid.size() != 36) {
      stop("a <set> needs a symbol_name and a hw_config_guid of 36 characters");
    }
  }

  void add_counter(const Attributes& counter) {
    const std::string type = counter["data_type"];
    sets_.back().counters.push_back({.name = counter["symbol_name"],
                                     .equation = counter["equation"],
                                     .units = counter["units"],
                                     .group = counter["mdapi_group"],
                                     .description = counter["description"],
                                     .floating = type == "float" || type == "double",
                                     .availability = counter["availability"]});
    if (sets_.back().counters.back().name.empty()) stop("a <counter> needs a symbol_name");
  }

  void add_register_list(const Attributes& list) {
    constexpr std::string_view types[] = {"NOA", "OA", "FLEX"};
    const auto* type = std::find(std::begin(types), std::end(types), list["type"]);
    if (type == std::end(types)) return stop("a <register_config> needs the type NOA, OA or FLEX");
    sets_.back().registers.push_back(
        {.list = static_cast<RegisterList>(type - types), .availability = list["availability"]});
  }

  void add_register(const Attributes& entry) {
    const std::optional<uint32_t> address = entry.hexadecimal("address");
    const std::optional<uint32_t> value = entry.hexadecimal("value");
    if (!address || !value || sets_.back().registers.empty()) {
      return stop("a <register> needs a hexadecimal address and value, and a <register_config>");
    }
    sets_.back().registers.back().registers.push_back({*address, *value});
  }

  const std::string_view only_chipset_;
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> expat_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::vector<SetText> sets_;
  size_t elements_ = 0;
  const char* problem_ = nullptr;
  bool is_for_another_ = false;
};

std::vector<std::string> metric_folders() {
  const std::string list = os::data_home() + ":" + os::data_folders() + ":";
  std::vector<std::string> folders;
  for (size_t start = 0, end = 0; (end = list.find(':', start)) != list.npos; start = end + 1) {
    folders.push_back(list.substr(start, end - start) + "/drawmeter/metrics");
  }
  return folders;
}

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
  if (!chipset.starts_with(chip.platform.name)) return mismatch;
  // A GPU's size is partly inferred, so there the user decides.
  notices.push_back(mismatch);
  return sets;
}

}  // namespace

Result<std::vector<SetText>> read_metric_file(const std::string& path,
                                              std::string_view only_chipset) {
  // Waiting for a FIFO would hang the program.
  const Result<os::File> file = os::File::open(path, os::File::reading | os::File::no_wait);
  Result<std::vector<SetText>> sets =
      file ? MetricParser(only_chipset).parse(*file) : Error{": " + file.error().reason};
  if (sets) return sets;
  return Error{"cannot read " + path + sets.error().reason, std::string(where_to_get)};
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
               std::string(where_to_get)};
}

}  // namespace drawmeter::perf::intel
