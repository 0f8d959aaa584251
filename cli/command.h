// A subcommand, as plain data. Only main.cpp turns it into CLI11 calls, which are slow to compile.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace drawmeter::cli {

inline constexpr int exit_fine = 0, exit_failed_check = 1, exit_bad_input = 2;

struct Argument {
  // "-o,--output" for an option; a word in capitals for a positional argument.
  std::string names;
  // A switch, a required value, or a value that may be left out.
  std::variant<bool*, std::string*, std::optional<std::string>*> target;
  std::string placeholder;  // For the value, in the help.
  std::string help;
  std::string choices;  // The values that a shell may offer, with spaces between.

  bool is_option() const { return names.starts_with('-'); }
  std::vector<std::string> spellings() const {
    const size_t comma = names.find(',');
    if (comma == std::string::npos) return {names};
    return {names.substr(0, comma), names.substr(comma + 1)};
  }
};

struct Usage {
  std::string summary;
  std::vector<Argument> arguments;
  std::string examples;
  // If set, gets the words from `--`, or from the first one that is no option, to the end.
  std::vector<std::string>* rest = nullptr;

  std::string headline() const { return summary.substr(0, summary.find('\n')); }
};

struct NamedUsage {
  std::string_view name;
  Usage usage;
};
using Usages = std::vector<NamedUsage>;

// To add one, write its file and name it here, in main.cpp's list and in CMakeLists.txt.
class Command {
 public:
  virtual ~Command() = default;

  // The arguments point to members, which are filled before `run`.
  virtual Usage usage() = 0;

  // Returns the exit status. Throws report::Refusal for bad usage or input.
  virtual int run() = 0;
};

Command& run_command();
Command& sample_command();
Command& report_command();
Command& diff_command();
Command& export_command();
Command& counters_command();
Command& doctor_command();

}  // namespace drawmeter::cli
