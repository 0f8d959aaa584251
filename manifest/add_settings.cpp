// add_settings IN OUT copies a manifest, and adds the option table in the form that Vulkan
// Configurator shows (its layers_schema.json).
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "config/option_table.h"

namespace drawmeter {
namespace {

using Json = nlohmann::ordered_json;

Json entry(std::string_view key, std::string_view description) {
  return {{"key", key}, {"label", key}, {"description", description}};
}

// The Configurator writes every setting out, so a default must change nothing. Some are mere words,
// and `start=0` is not the same as no `start`.
std::string_view default_of(const OptionSpec& spec) {
  Options options;
  return spec.set(options, spec.fallback) && options == Options{} ? spec.fallback : "";
}

Json describe(const OptionSpec& spec) {
  Json setting = entry(spec.name, spec.meaning);
  if (spec.value.empty()) {
    setting.update({{"type", "BOOL"}, {"default", false}});
    return setting;
  }
  const std::string_view fallback = default_of(spec);
  if (const std::optional<int> number = parse_number<int>(fallback)) {
    setting.update({{"type", "INT"}, {"default", *number}});
    return setting;
  }
  const char* type = spec.name == "file"   ? "SAVE_FILE"
                     : spec.value == "DIR" ? "SAVE_FOLDER"
                                           : "STRING";
  setting.update({{"type", type}, {"default", fallback}});
  if (fallback != spec.fallback) {
    setting["description"] =
        std::string(spec.meaning).append(" (if empty: ").append(spec.fallback) + ")";
  }
  return setting;
}

Json all_settings() {
  Json settings = Json::array({entry("mode", "what a row is")});
  settings[0].update({{"type", "ENUM"}, {"default", to_string(Options{}.mode)}});
  for (const OptionSpec& spec : option_table()) {
    if (mode_named(spec.name)) {
      settings[0]["flags"].push_back(entry(spec.name, spec.meaning));
    } else {
      settings.push_back(describe(spec));
    }
  }
  return settings;
}

void add_settings(const char* from, const char* to) {
  Json manifest = Json::parse(std::ifstream(from));
  Json& layer = manifest.at("layer");
  layer["platforms"] = Json::array({"LINUX"});
  layer["instance_extensions"].push_back(
      {{"name", "VK_EXT_layer_settings"}, {"spec_version", "2"}});
  layer["features"]["settings"] = all_settings();
  std::ofstream file(to);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << manifest.dump(2) << std::endl;
}

}  // namespace
}  // namespace drawmeter

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: add_settings IN OUT");
  drawmeter::add_settings(arguments[1], arguments[2]);
} catch (const std::exception& error) {
  std::cerr << "add_settings: " << error.what() << '\n';
  return 1;
}
