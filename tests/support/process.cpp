#include "tests/support/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "tests/support/requirements.h"

namespace drawmeter::test {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words assignments(Environment environment) {
  if (const char* path = std::getenv("PATH")) environment.emplace("PATH", path);
  Words words;
  for (const auto& [name, value] : environment) words.emplace_back(name).append("=").append(value);
  return words;
}

[[noreturn]] void become(const Command& command, int input, const TempFolder& streams) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // An ignored signal is inherited, and would hide one that the product must not raise.
  std::signal(SIGPIPE, SIG_DFL);
  dup2(input, STDIN_FILENO);
  dup2(open((streams / "out").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
  dup2(open((streams / "err").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  Words arguments = command.arguments;
  Words environment = assignments(command.environment);
  if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
    execvpe(arguments[0].c_str(), pointers_to(arguments).data(), pointers_to(environment).data());
  }
  perror(arguments[0].c_str());
  _exit(127);
}

// Leaves an ended process unreaped, so that its id stays ours until the destructor.
siginfo_t ending_of(pid_t pid) {
  siginfo_t ending{};
  waitid(P_PID, pid, &ending, WEXITED | WNOHANG | WNOWAIT);
  return ending;
}

}  // namespace

Process::Process(const Command& command)
    : name_(command.arguments.at(0)),
      deadline_(std::chrono::steady_clock::now() + command.timeout) {
  write_file(streams_ / "out", "");
  write_file(streams_ / "err", "");
  // Unlike a pipe, a socket can be written without a signal when the reader has died.
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail("no socket pair");
  pid_ = fork();
  if (pid_ < 0) fail("cannot fork");
  if (pid_ == 0) become(command, ends[1], streams_);
  setpgid(pid_, pid_);
  close(ends[1]);
  input_ = ends[0];
}

Process::~Process() {
  close(input_);
  kill(-pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::write_input(const std::string& text) const {
  if (send(input_, text.data(), text.size(), MSG_NOSIGNAL) != std::ssize(text)) {
    fail(name_ + " takes no input\n" + err());
  }
}

void Process::signal(int number) const { kill(pid_, number); }

bool Process::has_ended() const { return ending_of(pid_).si_pid != 0; }

void Process::wait_until(const std::string& what, const std::function<bool()>& happened) const {
  while (!happened()) {
    const bool late = std::chrono::steady_clock::now() > deadline_;
    if ((late || has_ended()) && !happened()) {
      fail(name_ + (late ? " ran out of time before " : " ended before ") + what + "\n" + err());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void Process::wait_for_output(const std::string& text) const {
  wait_until("it printed " + text, [&] { return contains(out(), text); });
}

Outcome Process::finish() {
  shutdown(input_, SHUT_WR);
  wait_until("its end", [&] { return has_ended(); });
  const siginfo_t ending = ending_of(pid_);
  return {ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128), out(), err()};
}

Outcome run(const Command& command) { return Process(command).finish(); }

std::string output_of(const Command& command) {
  const Outcome outcome = run(command);
  if (outcome.status != 0) fail(command.arguments[0] + " failed\n" + outcome.out + outcome.err);
  return outcome.out;
}

}  // namespace drawmeter::test
