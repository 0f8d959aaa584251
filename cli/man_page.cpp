
#include <fmt/core.h>

#include <map>

#include "cli/generate.h"
#include "config/option_table.h"
#include "report/common/text.h"

namespace drawmeter::cli {
namespace {

constexpr const char* man_template =
    R"(.TH DRAWMETER 1 "" "drawmeter {version}" "User Commands"
.nh
.ad l
.SH NAME
drawmeter \- what each draw, pass and frame costs on the GPU
.SH SYNOPSIS
.nf
{synopses}\fBdrawmeter\fR [\fICOMMAND\fR] \fB\-\-help\fR
\fBdrawmeter \-\-version\fR
\fBdrawmeter \-\-generate man\fR|\fBbash\fR|\fBzsh\fR
.fi
.SH DESCRIPTION
drawmeter measures an unmodified Vulkan or OpenGL program.
A Vulkan layer and a GL interposer write a capture, which is a CSV file with a row for each draw,
pass or frame, and the commands below analyse it.
.B \-\-generate
prints this page, or a shell's completion script.
.SH COMMANDS
{commands}.SH MEASURING OPTIONS
These go in \fBdrawmeter run \-s\fR or in \fBDRAWMETER\fR, separated by commas.
A time T is a number with us, ms or s.
{options}.SH ENVIRONMENT
.TP
.B DRAWMETER
The measuring options. If it is unset, they come from \fBINTEL_MEASURE\fR.
.TP
\fBDRAWMETER_ENABLE=1\fR or \fBVK_INSTANCE_LAYERS=VK_LAYER_DRAWMETER_measure\fR
Measures Vulkan, without \fBdrawmeter run\fR.
.TP
\fBLD_PRELOAD=\fIPREFIX\fB/lib/libdrawmeter_gl.so\fR
Measures OpenGL and OpenGL ES, without \fBdrawmeter run\fR.
.TP
.B DRAWMETER_DISABLE=1
Turns all measuring off, whatever else is set.
.SH EXIT STATUS
0 on success, 1 for a regression or a failed check, and 2 for bad usage or input.
.B run
exits with its program's status.
.SH SEE ALSO
The manual, in \fIPREFIX\fR/share/doc/drawmeter/.
)";

// Text that roff prints as it is, also at the start of a line, and that can be pasted to a shell.
std::string roff(std::string_view text) {
  static const std::map<char, std::string> escapes = {
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}, {'\n', "\n\\&"}};
  std::string escaped = "\\&";
  for (const char c : text) {
    const auto escape = escapes.find(c);
    escaped += escape == escapes.end() ? std::string(1, c) : escape->second;
  }
  return escaped;
}

std::string man_synopsis(const NamedUsage& command) {
  std::string args;
  for (const Argument& argument : command.usage.arguments) {
    if (!argument.is_option()) args += fmt::format(" \\fI{}\\fR", argument.names);
  }
  const auto form = [&](std::string_view before, std::string_view after) {
    return fmt::format("\\fBdrawmeter {}\\fR{} [\\fIOPTION\\fR...]{}\n", command.name, before,
                       after);
  };
  if (!command.usage.rest) return form(args, "");
  return form("", R"( \-\- \fIPROGRAM\fR...)") + (args.empty() ? "" : ".br\n" + form(args, ""));
}

std::string man_entry(std::string_view term, std::string_view separator,
                      std::string_view placeholder, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(term),
                     placeholder.empty() ? "" : separator, roff(placeholder), roff(meaning));
}

std::string man_section(const NamedUsage& command) {
  std::string text = fmt::format(".SS {}\n{}.\n", command.name, roff(command.usage.headline()));
  if (const size_t end = command.usage.summary.find('\n'); end != std::string::npos) {
    text += roff(command.usage.summary.substr(end + 1)) + '\n';
  }
  for (const Argument& argument : command.usage.arguments) {
    std::string names;
    for (const std::string& name : argument.aliases()) report::append_part(names, ", ", name);
    text += man_entry(names, " ", argument.placeholder, argument.help);
  }
  return text + fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.usage.examples));
}

}  // namespace

std::string man_page(const Usages& commands) {
  std::string synopses, sections, options;
  for (const NamedUsage& command : commands) {
    synopses += man_synopsis(command);
    sections += man_section(command);
  }
  for (const OptionSpec& spec : option_table()) {
    const std::string fallback =
        spec.fallback.empty() ? "" : fmt::format(" (default: {})", spec.fallback);
    options += man_entry(spec.name, "=", spec.value, std::string(spec.meaning) + fallback);
  }
  return fmt::format(man_template, fmt::arg("version", DRAWMETER_VERSION),
                     fmt::arg("synopses", synopses), fmt::arg("commands", sections),
                     fmt::arg("options", options));
}

}  // namespace drawmeter::cli
