// Child processes. Only the command has any, and it must have one thread when it starts them.
#pragma once

#include <cerrno>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace drawmeter::os {

struct RunningProcess {
  int pid;
  std::string first_argument;
  bool is_adopted;  // Its own parent is gone.
};

struct ExitStatus {
  std::optional<Error> start_error;
  int code = 0;    // As a shell would give it.
  int signal = 0;  // That killed it.
  std::vector<RunningProcess> left_running;
};

inline ExitStatus failed_start(const Error& error) {
  return {.start_error = error, .code = error.code == ENOENT ? 127 : 126};
}

// What command_line() will begin with in a program that is started by this name.
std::string first_argument_of(const std::string& program);

// Runs a program as if we were not in between, and waits for it. We outlive Ctrl-C, and pass on
// the signals that have not reached it too. If we are killed, so is it. `waits_for` says whether to
// wait for what it has left running.
using WaitChoice = std::function<bool(const std::vector<RunningProcess>&)>;
ExitStatus run_program(const std::vector<std::string>& command, const WaitChoice& waits_for = {});

// Work for another process of ours. Where there is no fork, that is a new start of the command,
// which knows only the job's name and arguments. So each Job is a global.
struct Job {
  using Arguments = std::vector<std::string>;
  using Function = std::string (*)(const Arguments&);

  Job(const char* name, Function function);

  const char* const name;
  const Function function;
};

// For main(). If this process was started for a job, it does that, and does not return.
void do_job_if_asked(const std::vector<std::string>& arguments);

// If this process dies while the object lives, in whatever way, another runs `tidy`.
class Janitor {
 public:
  Janitor(const Job& tidy, const Job::Arguments& arguments);
  Janitor(const Janitor&) = delete;
  ~Janitor();

 private:
  struct Helper;
  std::unique_ptr<Helper> helper_;
};

// Dies of the program's signal, so that a shell's loop stops on Ctrl-C; else returns its code.
int exit_like(const ExitStatus& status);

// Runs a job in a process of its own, so that a driver which crashes or hangs ends only that one.
// Gives what the job returns, or prints after exec(). If it throws, crashes or takes longer than
// `timeout`, the error says so.
Result<std::string> run_in_subprocess(const Job& job, const Job::Arguments& arguments,
                                      std::chrono::nanoseconds timeout);

// Replaces this process with a program, or ends with it. Returns only if that fails.
Error exec(const std::vector<std::string>& command);

}  // namespace drawmeter::os
