
#include <fmt/core.h>

#include "cli/generate.h"
#include "config/option_table.h"

namespace drawmeter::cli {
namespace {

// `values` has each option that takes a value, with what to offer: FILE, OPTIONS, or the choices.
constexpr const char* bash_template = R"sh(# Completion for drawmeter. It needs bash-completion.
_drawmeter() {{
  local cur prev words cword switches runs_program at
  local -A values
  _init_completion -n =: || return
  if ((cword == 1)); then
    COMPREPLY=($(compgen -W '{commands}--help --version' -- "$cur"))
    return
  fi
  case ${{words[1]}} in
{cases}  esac

  for ((at = 2; at <= cword; at++)); do
    if [[ ${{words[at]}} && -v values[${{words[at]}}] ]]; then
      ((at++))
    elif [[ $runs_program && ($runs_program == anywhere && ${{words[at]}} != -* ||
      ${{words[at - 1]}} == --) ]]; then
      # The program's own completion counts words as they were before any were joined at = or :.
      local COMP_WORDS=("${{words[@]}}") COMP_CWORD=$cword
      _command_offset $at
      return
    fi
  done

  case ${{values[$prev]-none}} in
    none) [[ $cur == -* ]] && COMPREPLY=($(compgen -W "$switches ${{!values[*]}}" -- "$cur")) ||
      _filedir ;;
    FILE) _filedir ;;
    OPTIONS)
      # The shell replaces only what follows the last = or :.
      local last=${{cur##*,}} replaced=${{cur##*[=:]}}
      compopt -o nospace
      [[ $last == *=* ]] ||
        COMPREPLY=($(compgen -P "${{replaced%"$last"}}" -W '{options}' -- "$last")) ;;
    *) COMPREPLY=($(compgen -W "${{values[$prev]}}" -- "$cur")) ;;
  esac
}}
complete -F _drawmeter drawmeter
)sh";

constexpr const char* zsh_template = R"sh(#compdef drawmeter
local -a subcommands=(
{commands})
local -a measuring_options=(
{options})
if ((CURRENT == 2)); then
  _describe command subcommands || compadd -- --help --version
  return
fi
shift words
((CURRENT--))
case $words[1] in
{cases}esac
)sh";

constexpr const char* zsh_after_dashes = R"sh(    local dashes=$words[(i)--]
    if ((dashes < CURRENT)); then
      shift dashes words
      ((CURRENT -= dashes))
      _normal
      return
    fi
)sh";

bool names_a_file(std::string_view placeholder) {
  return placeholder == "FILE" || placeholder == "OUT" || placeholder == "PATH" ||
         placeholder == "DIR" || placeholder == "REC";
}

std::string bash_case(const NamedUsage& command) {
  std::string switches = "--help", values;
  for (const Argument& argument : command.usage.arguments) {
    if (!argument.is_option()) continue;
    std::string candidates = argument.placeholder == "OPTIONS" ? "OPTIONS" : argument.choices;
    if (names_a_file(argument.placeholder)) candidates = "FILE";
    for (const std::string& name : argument.aliases()) {
      if (argument.placeholder.empty()) {
        switches += ' ' + name;
      } else {
        values += fmt::format(" [{}]='{}'", name, candidates);
      }
    }
  }
  return fmt::format("    {}) switches='{}' values=({} ){} ;;\n", command.name, switches, values,
                     !command.usage.rest              ? ""
                     : command.usage.has_positional() ? " runs_program=after_dashes"
                                                      : " runs_program=anywhere");
}

// Fit to stand between the brackets of a description, within single quotes.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == ':' || c == '\\') escaped += '\\';
    escaped += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return escaped;
}

std::string zsh_value(std::string_view placeholder, std::string_view choices = "") {
  if (placeholder.empty()) return "";
  std::string action = choices.empty() ? " " : fmt::format("({})", choices);
  if (names_a_file(placeholder)) action = "_files";
  if (placeholder == "OPTIONS") action = "{_values -s , option $measuring_options}";
  return fmt::format(":{}:{}", placeholder, action);
}

std::string zsh_case(const NamedUsage& command) {
  std::string text = fmt::format("  {})\n{}    _arguments '--help[say how to use it]'",
                                 command.name, command.usage.rest ? zsh_after_dashes : "");
  if (command.usage.rest && !command.usage.has_positional()) text += " '(-)*::program:_normal'";
  for (const Argument& argument : command.usage.arguments) {
    for (const std::string& name : argument.aliases()) {
      text += argument.is_option()
                  ? fmt::format(" \\\n      '{}[{}]{}'", name, zsh_text(argument.help),
                                zsh_value(argument.placeholder, argument.choices))
                  : fmt::format(" \\\n      ':{}:_files'", zsh_text(argument.help));
    }
  }
  return text + " ;;\n";
}

}  // namespace

std::string bash_completion(const Usages& commands) {
  std::string names, cases, options;
  for (const NamedUsage& command : commands) {
    names += fmt::format("{} ", command.name);
    cases += bash_case(command);
  }
  for (const OptionSpec& spec : option_table()) {
    options += fmt::format(" {}{}", spec.name, spec.value.empty() ? "" : "=");
  }
  return fmt::format(bash_template, fmt::arg("commands", names), fmt::arg("cases", cases),
                     fmt::arg("options", options));
}

std::string zsh_completion(const Usages& commands) {
  std::string names, cases, options;
  for (const NamedUsage& command : commands) {
    names += fmt::format("  '{}:{}'\n", command.name, zsh_text(command.usage.headline()));
    cases += zsh_case(command);
  }
  for (const OptionSpec& spec : option_table()) {
    options +=
        fmt::format("  '{}[{}]{}'\n", spec.name, zsh_text(spec.meaning), zsh_value(spec.value));
  }
  return fmt::format(zsh_template, fmt::arg("commands", names), fmt::arg("cases", cases),
                     fmt::arg("options", options));
}

}  // namespace drawmeter::cli
