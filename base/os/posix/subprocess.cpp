#include "base/os/subprocess.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <thread>

#include "base/os/file.h"
#include "base/os/log.h"
#include "base/text.h"

namespace drawmeter::os {
namespace {

ExitStatus wait_and_forward_signals(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    // What the terminal sends has reached the program too.
    const bool from_terminal = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !from_terminal) kill(child, signal);
  }
  return status_of_wait(status);
}

// Unlike a pipe, it never fills, and nobody waits for a grandchild to close it. It is not a File,
// which a forked child closes.
struct CapturedOutput {
  ~CapturedOutput() { close(fd); }

  std::string tail() const {
    constexpr off_t max_size = 1 << 16;
    std::string text(max_size, '\0');
    const off_t start = std::max<off_t>(lseek(fd, 0, SEEK_END) - max_size, 0);
    text.resize(std::max<ssize_t>(pread(fd, text.data(), max_size, start), 0));
    return text;
  }

  std::string last_line() const {
    const std::string text(trim(tail()));
    std::string line = text.substr(text.rfind('\n') + 1);
    constexpr std::string_view prefix = "drawmeter: ";
    return line.starts_with(prefix) ? line.substr(prefix.size()) : line;
  }

  const int fd = memfd_create("drawmeter", MFD_CLOEXEC);
};

[[noreturn]] void run_job_and_exit(const std::function<std::string()>& job, int out, int err) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  try {
    _exit(std::fputs(job().c_str(), stdout) < 0 || std::fflush(stdout) != 0);
  } catch (const std::exception& error) {
    log_line(error.what());
  }
  _exit(1);
}

std::optional<int> wait_with_timeout(pid_t child, std::chrono::nanoseconds timeout) {
  const auto end = std::chrono::steady_clock::now() + timeout;
  for (int status = 0; std::chrono::steady_clock::now() < end;) {
    if (waitpid(child, &status, WNOHANG) == child) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return std::nullopt;
}

}  // namespace

ExitStatus failed_start(int error) {
  return {.start_error = system_error(error), .code = error == ENOENT ? 127 : 126};
}

ExitStatus status_of_wait(int status) {
  if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

ExitStatus run_program(const std::vector<std::string>& command) {
  // Closed by a successful exec; otherwise it carries the reason.
  int errors[2];
  if (pipe2(errors, O_CLOEXEC) != 0) return failed_start(errno);

  sigset_t signals, before;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    sigaddset(&signals, signal);
  }
  sigprocmask(SIG_BLOCK, &signals, &before);
  const auto child_handler = std::signal(SIGCHLD, SIG_DFL);  // If ignored, the status is lost.
  const pid_t child = fork();
  int error = child < 0 ? errno : 0;
  if (child == 0) {
    std::signal(SIGCHLD, child_handler);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    error = exec(command).code;
    _exit(write(errors[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(errors[1]);
  const bool started = child > 0 && read(errors[0], &error, sizeof error) <= 0;
  close(errors[0]);
  const ExitStatus status = child > 0 ? wait_and_forward_signals(child, signals) : ExitStatus{};

  // The Ctrl-C that ended the program may still be pending here.
  for (const timespec no_wait{}; sigtimedwait(&signals, nullptr, &no_wait) > 0;) continue;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return started ? status : failed_start(error);
}

int exit_like(const ExitStatus& status) {
  if (status.signal != 0) {
    prctl(PR_SET_DUMPABLE, 0);  // A core file of ours would replace the program's.
    std::signal(status.signal, SIG_DFL);
    std::raise(status.signal);
  }
  return status.code;
}

Result<std::string> run_in_subprocess(const std::function<std::string()>& job,
                                      std::chrono::nanoseconds timeout) {
  const CapturedOutput out, err;
  std::signal(SIGCHLD, SIG_DFL);  // If ignored, the status is lost.
  const pid_t child = out.fd >= 0 && err.fd >= 0 ? fork() : -1;
  if (child == 0) run_job_and_exit(job, out.fd, err.fd);
  if (child < 0) return system_error(errno).during("cannot start a process", "");

  const std::optional<int> status = wait_with_timeout(child, timeout);
  if (!status) {
    kill(child, SIGKILL);
    // One that is stuck in the kernel may never end.
    wait_with_timeout(child, std::chrono::seconds(1));
    return Error{"it did not end within " + format_time(timeout)};
  }
  if (WIFSIGNALED(*status)) {
    return Error{std::string("it crashed (") + strsignal(WTERMSIG(*status)) + ")"};
  }
  if (*status == 0) return out.tail();
  if (std::string message = err.last_line(); !message.empty()) return Error{std::move(message)};
  return Error{"it ended with status " + std::to_string(WEXITSTATUS(*status))};
}

Error exec(const std::vector<std::string>& command) {
  std::vector<char*> argv(command.size() + 1);
  for (size_t i = 0; i < command.size(); ++i) argv[i] = const_cast<char*>(command[i].c_str());
  execvp(argv[0], argv.data());
  return system_error(errno);
}

}  // namespace drawmeter::os
