#include "config/environment.h"

#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "config/message.h"

namespace drawmeter {
namespace {

// The program may change its directory later.
std::string absolute(const std::string& path) {
  char directory[PATH_MAX];
  if (path.empty() || path.starts_with('/') || !getcwd(directory, sizeof directory)) return path;
  return std::string(directory) + (directory[1] ? "/" : "") + path;
}

// A program chooses its own name, and with it could pick a link that leads anywhere.
std::optional<std::string> link_picked_by_name(std::string_view pattern, const Program& program) {
  for (size_t at = pattern.find('%'); at != std::string::npos; at = pattern.find('%', at + 2)) {
    if (pattern.substr(at, 2) != "%n") continue;
    std::string path = expand_placeholders(pattern.substr(0, pattern.find('/', at)), program);
    struct stat status {};
    if (lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::string variable(const char* name, const char* fallback) {
  const char* value = secure_getenv(name);
  return value && *value ? value : fallback;
}

bool is_privileged() { return getauxval(AT_SECURE) != 0; }

bool is_disabled() {
  const char* value = secure_getenv("DRAWMETER_DISABLE");
  return is_privileged() || (value && *value && std::string_view(value) != "0");
}

std::string Program::name_from(std::string_view first_argument) {
  constexpr size_t longest = 128;
  // Under Wine the first argument is a Windows path, and the executable is Wine's loader.
  std::string name(first_argument.substr(first_argument.find_last_of("/\\") + 1, longest));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < ' '; }, '_');
  return name.find_first_not_of('.') == std::string::npos ? "program" : name;
}

Program Program::current() {
  Program program{.pid = getpid()};
  const std::unique_ptr<FILE, int (*)(FILE*)> file(fopen("/proc/self/cmdline", "re"), fclose);
  std::string argument;
  for (int c = 0; file && (c = getc(file.get())) != EOF;) {
    if (c != 0) {
      argument += static_cast<char>(c);
    } else {
      program.command.push_back(argument);
      argument.clear();
    }
  }
  program.name = name_from(program.command.empty() ? program_invocation_name : program.command[0]);
  return program;
}

std::string expand_placeholders(std::string_view path, const Program& program) {
  std::string expanded;
  while (!path.empty()) {
    const std::string_view pair = path.substr(0, 2);
    const bool placeholder = pair == "%p" || pair == "%n" || pair == "%%";
    expanded += pair == "%p"   ? std::to_string(program.pid)
                : pair == "%n" ? program.name
                               : std::string(1, path[0]);
    path.remove_prefix(placeholder ? 2 : 1);
  }
  return expanded;
}

std::optional<Settings> settings_from_environment(const LayerSettings& layer_settings) {
  if (is_disabled()) return std::nullopt;
  const char* own = secure_getenv("DRAWMETER");
  const char* text = own ? own : secure_getenv("INTEL_MEASURE");
  const ParsedOptions below = parse_layer_settings(layer_settings);
  const ParsedOptions parsed = parse_options(text ? text : "", below.options);
  if (!below.error.empty() || !parsed.error.empty()) {
    const char* where = text && !own ? "in INTEL_MEASURE: " : "";
    say((below.error.empty() ? where + parsed.error : below.error) + " (measuring is off)");
    return std::nullopt;
  }

  Settings settings{parsed.options, Program::current(), text && !own};
  Options& options = settings.options;
  if (!options.process.empty() && Program::name_from(options.process) != settings.program.name) {
    return std::nullopt;
  }
  for (const std::string& warning : parsed.warnings) say(warning);
  settings.layer_settings = layer_settings;
  // A file that was left behind long ago would be a puzzle otherwise.
  if (below.options != Options{} && !options.quiet) {
    say("with " + layer_settings.sources() + ", the options are " + to_string(options));
  }
  if (options.help) {
    std::string table = options_help();
    table.pop_back();
    say("options, separated by commas, as in DRAWMETER=rt,file=capture.csv:\n" + table);
    // Someone who asks for nothing but help does not want it scrolled away by rows.
    if (options == Options{.help = true}) return std::nullopt;
  }
  settings.file_has_placeholder = options.file.find('%') != std::string::npos;
  for (std::string* path : {&options.file, &options.control, &options.shaders, &options.metrics}) {
    if (const std::optional<std::string> link = link_picked_by_name(*path, settings.program)) {
      say(*link + " is a link, which is not followed where %n names it; remove it, or spell the " +
          "path out (measuring is off)");
      return std::nullopt;
    }
    *path = absolute(expand_placeholders(*path, settings.program));
  }
  return settings;
}

}  // namespace drawmeter
