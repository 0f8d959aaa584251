#include "base/os/standalone.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace drawmeter::os {

static volatile std::sig_atomic_t interrupted = 0;

std::optional<size_t> terminal_width(FILE* stream) {
  if (!isatty(fileno(stream))) return std::nullopt;
  winsize size{};
  ioctl(fileno(stream), TIOCGWINSZ, &size);
  return size.ws_col;
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool was_interrupted() { return interrupted != 0; }

Result<File> open_input(const std::string& path) {
  if (path != "-") return File::open(path, File::reading);
  const int copy = dup(STDIN_FILENO);
  return copy >= 0 ? Result<File>(File(copy)) : system_error(errno);
}

Result<std::string> make_temp_file(std::string prefix) {
  const int descriptor = mkostemp(prefix.append("XXXXXX").data(), O_CLOEXEC);
  if (descriptor < 0) return system_error(errno);
  close(descriptor);
  return prefix;
}

Result<std::string> make_temp_folder(std::string prefix) {
  if (!mkdtemp(prefix.append("XXXXXX").data())) return system_error(errno);
  return prefix;
}

void set_env(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

std::string executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

int usable_cores(int fallback) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : fallback;
}

}  // namespace drawmeter::os
