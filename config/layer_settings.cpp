#include "config/layer_settings.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "config/option_string.h"
#include "config/option_table.h"

namespace drawmeter {
namespace {

std::optional<bool> parse_truth(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "1" || word == "on" || word == "yes") return true;
  if (word == "false" || word == "0" || word == "off" || word == "no") return false;
  return std::nullopt;
}

Result<void> apply_setting(const LayerSetting& setting, Options& options) {
  const OptionSpec* spec = option_named(setting.name);
  if (setting.value.empty() && (spec || setting.name == "mode")) return {};
  if (!spec || !spec->value.empty()) return set_option(setting.name, setting.value, options);
  if (const std::optional<bool> on = parse_truth(setting.value)) {
    return *on ? set_option(setting.name, std::nullopt, options) : Result<void>();
  }
  return Error{"bad option '" + setting.name + "=" + excerpt(setting.value) + "'",
               setting.name + " needs true or false"};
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

Result<Options> parse_layer_settings(const LayerSettings& settings) {
  if (settings.error) return *settings.error;
  Options options;
  const std::vector<LayerSetting>& list = settings.list;
  for (auto setting = list.begin(); setting != list.end(); ++setting) {
    const auto overrides = [&](const LayerSetting& later) { return later.name == setting->name; };
    if (std::any_of(setting + 1, list.end(), overrides)) continue;
    const Result<void> set = apply_setting(*setting, options);
    const std::string line = setting->line ? ":" + std::to_string(setting->line) : "";
    if (!set) return set.error().during("in " + setting->source + line, set.error().remedy);
  }
  return options;
}

}  // namespace drawmeter
