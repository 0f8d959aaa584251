// Runs a program as if we were not in between.
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>
#include <set>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/posix/exit_status.h"
#include "base/os/subprocess.h"
#include "base/text.h"

namespace drawmeter::os {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

// It must be blocked. Returns 0 if none came.
int take_signal(const sigset_t& signals, uint64_t wait_ns) {
  const timespec wait{static_cast<time_t>(wait_ns / 1'000'000'000),
                      static_cast<long>(wait_ns % 1'000'000'000)};
  return std::max(sigtimedwait(&signals, nullptr, &wait), 0);
}

// Forks a process of ours that takes no signal and holds nothing but its end of a socket, which is
// its standard input. Returns its pid; `socket` is our end.
pid_t start_helper(const char* name, int& socket, const std::function<void()>& job) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return -1;
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  const pid_t helper = fork();
  if (helper == 0) {
    prctl(PR_SET_NAME, name);  // `pkill drawmeter` must not find it.
    dup2(ends[1], STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    [&]() noexcept { job(); }();  // NOLINT(bugprone-exception-escape)
    _exit(0);
  }
  sigprocmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  socket = ends[0];
  return helper;
}

void end_helper(pid_t helper, int socket) {
  // A byte of 0 dismisses it. If it has been killed, its pid may be another's by now.
  if (helper > 0 && send(socket, "", 1, MSG_NOSIGNAL) == 1) {
    kill(helper, SIGCONT);
    waitpid(helper, nullptr, 0);
  }
  close(socket);
}

// A signal does not say whether it was sent to the whole group, and so has reached the program too.
// This process is in the group only to tell.
class Witness {
 public:
  explicit Witness(const std::vector<std::string>& command)
      : pid_(start_helper("run-witness", socket_, [&] { watch(command); })) {}
  Witness(const Witness&) = delete;
  ~Witness() { end_helper(pid_, socket_); }

  bool has_seen(int signal) const {
    const bool seen = ask(signal);
    // `timeout` sends it to us, and then to the group.
    while (seen && take_signal(set_of({signal}), 0) != 0) ask(signal);
    return seen;
  }

 private:
  static void watch(const std::vector<std::string>& command) {
    // So that `pkill -f` finds it exactly if it finds the program.
    size_t ours = read_file("/proc/self/cmdline", SIZE_MAX).value_or("").size();
    for (const std::string& word : command) ours -= std::min(ours, word.size() + 1);
    std::memset(program_invocation_name, ' ', ours);
    // A service manager signals one process after the other.
    constexpr uint64_t longest_delay_ns = 50'000'000;
    for (char signal = 0; read(STDIN_FILENO, &signal, 1) == 1 && signal != 0;) {
      const bool seen = take_signal(set_of({signal}), longest_delay_ns) != 0;
      send(STDIN_FILENO, &seen, 1, MSG_NOSIGNAL);
    }
  }

  bool ask(int signal) const {
    const char question = static_cast<char>(signal);
    bool seen = false;
    while (recv(socket_, &seen, 1, MSG_DONTWAIT) == 1) continue;  // One that came too late.
    pollfd answer{socket_, POLLIN};
    return send(socket_, &question, 1, MSG_NOSIGNAL) == 1 && poll(&answer, 1, 2000) == 1 &&
           read(socket_, &seen, 1) == 1 && seen;
  }

  int socket_ = -1;
  pid_t pid_;
};

// The parent of each process that is not a zombie.
std::map<int, int> all_parents() {
  std::map<int, int> parents;
  for (const std::string& name : names_in("/proc").value_or({})) {
    const std::optional<int> pid = parse_number<int>(name);
    const std::string stat = pid ? read_file("/proc/" + name + "/stat", 512).value_or("") : "";
    // The state and the parent follow the name, which is in brackets.
    const size_t at = stat.rfind(") ");
    if (at == stat.npos || at + 4 > stat.size() || stat[at + 2] == 'Z') continue;
    parents[*pid] = static_cast<int>(std::strtol(&stat[at + 4], nullptr, 10));
  }
  return parents;
}

// The program and what it starts. We adopt their orphans, so all stay below us.
class Family {
 public:
  Family() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (const auto& [pid, parent] : all_parents()) {
      if (parent == getpid()) strangers_.insert(pid);
    }
  }
  Family(const Family&) = delete;
  ~Family() { prctl(PR_SET_CHILD_SUBREAPER, 0); }

  std::vector<RunningProcess> running() const {
    const std::map<int, int> parents = all_parents();
    std::vector<RunningProcess> found;
    const auto add_children = [&](int of) {
      for (const auto& [pid, parent] : parents) {
        if (parent != of || strangers_.contains(pid)) continue;
        const auto words = read_file("/proc/" + std::to_string(pid) + "/cmdline", 4096);
        found.push_back({pid, words.value_or("").c_str(), /*is_adopted=*/of == getpid()});
      }
    };
    add_children(getpid());
    for (size_t i = 0; i < found.size() && i < parents.size(); ++i) add_children(found[i].pid);
    return found;
  }

 private:
  std::set<int> strangers_;  // Our helpers, and the jobs of a shell that became us by exec.
};

void pass_on(int signal, bool has_reached_group, pid_t to) {
  if (!has_reached_group || getpgid(to) != getpgrp()) kill(to, signal);
}

// Not one that we were started to ignore, as by nohup.
bool asks_to_end(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return signal != SIGUSR1 && signal != SIGUSR2 && action.sa_handler != SIG_IGN;
}

class Supervisor {
 public:
  Supervisor(const std::vector<std::string>& command, const sigset_t& signals)
      : signals_(signals), witness_(command) {}

  ExitStatus wait_for(pid_t child) {
    for (;;) {
      for (int status = 0, ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == child) return status_of_wait(status);
      }
      const int signal = sigwaitinfo(&signals_, nullptr);
      if (signal <= 0 || signal == SIGCHLD) continue;
      was_asked_to_end_ |= asks_to_end(signal);
      pass_on(signal, witness_.has_seen(signal), child);
    }
  }

  // Returns those that still run after `wait_ns`, or soon after we have been asked to end.
  std::vector<RunningProcess> wait_for_rest(uint64_t wait_ns) {
    constexpr uint64_t second_ns = 1'000'000'000;
    for (uint64_t end_ns = now_ns() + wait_ns;;) {
      while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
      std::vector<RunningProcess> rest = family_.running();
      const uint64_t now = now_ns();
      if (was_asked_to_end_) end_ns = std::min(end_ns, now + 2 * second_ns);
      if (rest.empty() || now >= end_ns) return rest;
      const int signal = take_signal(signals_, std::min(end_ns - now, 60 * second_ns));
      if (signal == 0 || signal == SIGCHLD) continue;
      was_asked_to_end_ |= asks_to_end(signal);
      const bool has_reached_group = witness_.has_seen(signal);
      for (const RunningProcess& process : family_.running()) {
        if (process.is_adopted) pass_on(signal, has_reached_group, process.pid);
      }
    }
  }

 private:
  const sigset_t signals_;
  const Witness witness_;
  const Family family_;
  bool was_asked_to_end_ = false;
};

// Returns its pid, if there is a child to wait for.
pid_t start_program(const std::vector<std::string>& command, const std::function<void()>& prepare,
                    int& error) {
  // Closed by a successful exec; otherwise it carries the reason.
  int errors[2] = {-1, -1};
  const pid_t parent = getpid();
  const pid_t child = pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
  error = child < 0 ? errno : 0;
  if (child == 0) {
    // The one signal that we cannot pass on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(126);
    prepare();
    error = exec(command).code;
    _exit(write(errors[1], &error, sizeof error) < 0 ? 126 : 127);
  }
  close(errors[1]);
  [[maybe_unused]] const ssize_t size = read(errors[0], &error, sizeof error);
  close(errors[0]);
  return child;
}

}  // namespace

ExitStatus run_program(const std::vector<std::string>& command, const WaitChoice& waits_for) {
  const sigset_t signals = set_of({SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2});
  sigset_t before;
  sigprocmask(SIG_BLOCK, &signals, &before);
  const auto child_handler = std::signal(SIGCHLD, SIG_DFL);  // If ignored, the status is lost.
  const auto as_before = [&] {
    std::signal(SIGCHLD, child_handler);
    sigprocmask(SIG_SETMASK, &before, nullptr);
  };
  Supervisor supervisor(command, signals);
  int error = 0;
  const pid_t child = start_program(command, as_before, error);
  ExitStatus status = child > 0 ? supervisor.wait_for(child) : ExitStatus{};
  if (error != 0) status = failed_start(system_error(error));

  // A program's helpers follow it at once, and a launcher's last child has yet to take its name.
  constexpr uint64_t moment_ns = 200'000'000;
  status.left_running = supervisor.wait_for_rest(moment_ns);
  if (!status.left_running.empty() && waits_for && waits_for(status.left_running)) {
    status.left_running = supervisor.wait_for_rest(UINT64_MAX / 2);
  }
  // The Ctrl-C that ended the program may still be pending here.
  while (take_signal(signals, 0) != 0) continue;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  return status;
}

struct Janitor::Helper {
  int socket = -1;
  pid_t pid = -1;
};

Janitor::Janitor(const Job& tidy, const Job::Arguments& arguments)
    : helper_(std::make_unique<Helper>()) {
  helper_->pid = start_helper("run-janitor", helper_->socket, [&] {
    char dismissed = 0;
    if (read(STDIN_FILENO, &dismissed, 1) != 1) tidy.function(arguments);
  });
  // The whole group may be killed.
  if (helper_->pid > 0) setpgid(helper_->pid, helper_->pid);
}

Janitor::~Janitor() { end_helper(helper_->pid, helper_->socket); }

}  // namespace drawmeter::os
