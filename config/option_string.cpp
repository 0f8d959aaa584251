#include "config/option_string.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace drawmeter {
namespace {

struct Word {
  std::string name;
  std::optional<std::string> value;
  bool unclosed_quote = false;
};

// Takes `NAME` or `NAME=VALUE`, and the comma after it, off the front of `text`.
Word take_word(std::string_view& text) {
  const auto take_until = [&](size_t end) {
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
  };
  const size_t name_end = text.find_first_of(",=");
  const bool has_value = name_end != std::string_view::npos && text[name_end] == '=';
  Word word{.name = lower_case(trim(take_until(name_end)))};
  if (!has_value) return word;

  text = trim(text);
  if (!text.starts_with('"')) {
    word.value = trim(take_until(text.find(',')));
    return word;
  }
  // As in CSV, two quotes inside quotes stand for one.
  word.value.emplace();
  do {
    text.remove_prefix(1);
    const size_t close = text.find('"');
    word.unclosed_quote = close == std::string_view::npos;
    *word.value += take_until(close);
    if (text.starts_with('"')) *word.value += '"';
  } while (text.starts_with('"'));
  if (!trim(take_until(text.find(','))).empty()) word.unclosed_quote = true;
  return word;
}

Error unknown_option(std::string_view name) {
  std::vector<std::string_view> names;
  for (const OptionSpec& spec : option_table()) names.push_back(spec.name);
  const std::string reason = "unknown option '" + excerpt(name) + "'";
  if (name.find_first_of(" ;") != std::string_view::npos) {
    return {reason, "separate options with commas, and give values with '='"};
  }
  const auto nearest = nearest_word(name, names);
  return {reason, nearest ? "did you mean '" + std::string(*nearest) + "'?"
                          : "DRAWMETER=help lists the options"};
}

Result<void> apply(Word word, Options& options, std::set<Mode>& modes) {
  if (word.unclosed_quote) {
    return Error{"the value of '" + excerpt(word.name) +
                 "' must end with its closing double quote"};
  }
  if (word.name == "mode" || word.name == "type") {
    const std::string mode = lower_case(word.value.value_or(""));
    if (!mode_named(mode) && mode != "all") {
      return Error{"bad option '" + word.name + "=" + excerpt(mode) + "'",
                   "the modes are draw, shader, rt, batch and frame"};
    }
    word = {.name = mode};
  }
  // INTEL_MEASURE's name for every mode at once.
  if (word.name == "all") word.name = "draw";

  const OptionSpec* spec = option_named(word.name);
  if (!spec) return unknown_option(word.name);
  const std::string bad =
      "bad option '" + word.name + (word.value ? "=" + excerpt(*word.value) : "") + "'";
  if (spec->value.empty() && word.value) {
    return Error{bad, word.name + " takes no value" +
                          (word.name == "frame" ? ": choose frames with start=N and count=N" : "")};
  }
  if (!spec->set(options, word.value.value_or(""))) {
    if (spec->explain) return spec->explain(word.value.value_or(""));
    return Error{bad, word.name + " needs " + std::string(spec->expects)};
  }
  if (const auto mode = mode_named(word.name)) modes.insert(*mode);
  return {};
}

std::string quoted_if_needed(const std::string& value) {
  if (value.find_first_of(",\"") == std::string::npos && trim(value) == value) return value;
  std::string quoted = "\"";
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

Result<void> set_option(std::string name, std::optional<std::string> value, Options& options) {
  std::set<Mode> modes;
  return apply({std::move(name), std::move(value)}, options, modes);
}

Result<ParsedOptions> parse_options(std::string_view text, const Options& defaults) {
  ParsedOptions parsed{defaults};
  std::set<Mode> modes;
  while (!text.empty()) {
    Word word = take_word(text);
    if (word.name.empty() && !word.value) continue;
    if (auto set = apply(std::move(word), parsed.options, modes); !set) return set.error();
  }
  if (!modes.empty()) parsed.options.mode = *modes.begin();
  if (modes.size() > 1) {
    parsed.warnings.push_back("several modes are given; using the finest, '" +
                              std::string(to_string(parsed.options.mode)) + "'");
  }
  const Options& options = parsed.options;
  if (options.hitch && options.cpu)
    return Error{"'hitch' needs GPU times", "leave out 'cpu' or 'hitch'"};
  if (options.hitch && options.mode == Mode::frame && options.interval > 1) {
    return Error{"'hitch' judges single frames", "leave out 'interval' or 'hitch'"};
  }
  return parsed;
}

std::string to_string(const Options& options) {
  std::string text;
  for (const OptionSpec& spec : option_table()) {
    const std::optional<std::string> value = spec.get(options);
    if (!value) continue;
    text.append(text.empty() ? "" : ",").append(spec.name);
    if (!spec.value.empty()) text.append("=").append(quoted_if_needed(*value));
  }
  return text;
}

}  // namespace drawmeter
