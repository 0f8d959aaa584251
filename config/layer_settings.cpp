#include "config/layer_settings.h"

#include <algorithm>
#include <utility>

#include "config/option_table.h"
#include "config/text.h"

namespace drawmeter {
namespace {

std::optional<bool> parse_truth(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "1" || word == "on" || word == "yes") return true;
  if (word == "false" || word == "0" || word == "off" || word == "no") return false;
  return std::nullopt;
}

// Returns what is wrong with `setting`, if anything.
std::string apply_setting(const LayerSetting& setting, Options& options) {
  const OptionSpec* spec = option_named(setting.name);
  if (setting.value.empty() && (spec || setting.name == "mode")) return {};
  if (!spec || !spec->value.empty()) return set_option(setting.name, setting.value, options);
  if (const std::optional<bool> on = parse_truth(setting.value)) {
    return *on ? set_option(setting.name, std::nullopt, options) : "";
  }
  return "bad option '" + setting.name + "=" + excerpt(setting.value) + "'; " + setting.name +
         " needs true or false";
}

}  // namespace

std::string LayerSettings::sources() const {
  std::string names;
  std::string_view last;
  for (const LayerSetting& setting : list) {
    if (std::exchange(last, setting.source) == setting.source) continue;
    names.append(names.empty() ? "" : " and ").append(setting.source);
  }
  return names;
}

ParsedOptions parse_layer_settings(const LayerSettings& settings) {
  ParsedOptions parsed{.error = settings.error};
  const std::vector<LayerSetting>& list = settings.list;
  for (auto setting = list.begin(); setting != list.end() && parsed.error.empty(); ++setting) {
    const auto overrides = [&](const LayerSetting& later) { return later.name == setting->name; };
    if (std::any_of(setting + 1, list.end(), overrides)) continue;
    const std::string error = apply_setting(*setting, parsed.options);
    const std::string line = setting->line ? ":" + std::to_string(setting->line) : "";
    if (!error.empty())
      parsed.error.append("in " + setting->source).append(line + ": ").append(error);
  }
  return parsed;
}

}  // namespace drawmeter
