#include "cli/apart.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <optional>
#include <thread>

#include "cli/console.h"
#include "config/text.h"

namespace drawmeter::cli {
namespace {

// Unlike a pipe, it never fills, and nobody waits for a grandchild to close it.
class Transcript {
 public:
  Transcript() = default;
  Transcript(const Transcript&) = delete;
  ~Transcript() { close(fd); }

  std::string tail() const {
    constexpr off_t longest = 1 << 16;
    std::string text(longest, '\0');
    const off_t start = std::max<off_t>(lseek(fd, 0, SEEK_END) - longest, 0);
    text.resize(std::max<ssize_t>(pread(fd, text.data(), longest, start), 0));
    return text;
  }

  std::string last_line() const {
    const std::string text(trim(tail()));
    std::string line = text.substr(text.rfind('\n') + 1);
    constexpr std::string_view ours = "drawmeter: ";
    return line.starts_with(ours) ? line.substr(ours.size()) : line;
  }

  const int fd = memfd_create("drawmeter", MFD_CLOEXEC);
};

[[noreturn]] void be_the_job(const std::function<std::string()>& job, int out, int err) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  try {
    print(job());
    _exit(0);
  } catch (const std::exception& error) {
    say(error.what());
  }
  _exit(1);
}

std::optional<int> status_within(pid_t child, std::chrono::nanoseconds limit) {
  const auto end = std::chrono::steady_clock::now() + limit;
  for (int status = 0; std::chrono::steady_clock::now() < end;) {
    if (waitpid(child, &status, WNOHANG) == child) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::nullopt;
}

}  // namespace

perf::Result<std::string> run_apart(const std::function<std::string()>& job,
                                    std::chrono::nanoseconds limit) {
  const Transcript out, err;
  std::signal(SIGCHLD, SIG_DFL);  // If ignored, the status is lost.
  const pid_t child = out.fd >= 0 && err.fd >= 0 ? fork() : -1;
  if (child == 0) be_the_job(job, out.fd, err.fd);
  if (child < 0) return perf::Error{fmt::format("cannot start a process: {}", strerror(errno))};

  const std::optional<int> status = status_within(child, limit);
  if (!status) {
    kill(child, SIGKILL);
    // One that is stuck in the kernel may never end.
    status_within(child, std::chrono::seconds(1));
    return perf::Error{"it did not end within " + format_time(limit)};
  }
  if (WIFSIGNALED(*status)) {
    return perf::Error{fmt::format("it crashed ({})", strsignal(WTERMSIG(*status)))};
  }
  if (*status == 0) return out.tail();
  const std::string said = err.last_line();
  return perf::Error{said.empty() ? fmt::format("it ended with status {}", WEXITSTATUS(*status))
                                  : said};
}

}  // namespace drawmeter::cli
