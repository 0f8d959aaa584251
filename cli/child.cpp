#include "cli/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace drawmeter::cli {
namespace {

Ending failed_start(int error) {
  return {.start_error = error, .status = error == ENOENT ? 127 : 126};
}

Ending wait_for(pid_t child, const sigset_t& signals) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    // What the terminal sends has reached the program too.
    const bool from_terminal = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !from_terminal) kill(child, signal);
  }
  if (WIFSIGNALED(status)) return {.status = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.status = WEXITSTATUS(status)};
}

}  // namespace

Ending run_child(const std::vector<std::string>& command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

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
    execvp(argv[0], argv.data());
    error = errno;
    _exit(write(errors[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(errors[1]);
  const bool started = child > 0 && read(errors[0], &error, sizeof error) <= 0;
  close(errors[0]);
  const Ending ending = child > 0 ? wait_for(child, signals) : Ending{};

  // The Ctrl-C that ended the program may still be pending here.
  for (const timespec no_wait{}; sigtimedwait(&signals, nullptr, &no_wait) > 0;) continue;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return started ? ending : failed_start(error);
}

int end_likewise(const Ending& ending) {
  if (ending.signal != 0) {
    prctl(PR_SET_DUMPABLE, 0);  // A core file of ours would replace the program's.
    std::signal(ending.signal, SIG_DFL);
    std::raise(ending.signal);
  }
  return ending.status;
}

}  // namespace drawmeter::cli
