// Starts processes, and keeps a program and what it starts together.
#pragma once

#include <array>
#include <chrono>

#include "base/os/subprocess.h"
#include "base/os/windows/win32.h"

namespace drawmeter::os {

// A job object.
class Family {
 public:
  Family();

  HANDLE handle() const { return job_.get(); }
  // Whether they are killed when this object goes, as it does if we are killed.
  void set_ends_with_us(bool ends) const;
  std::vector<RunningProcess> running() const;
  void kill() const;

 private:
  Handle job_;
};

// As a click on their close buttons would. Returns whether the process has any.
bool close_windows_of(int process);

struct Start {
  const Family* family = nullptr;
  DWORD flags = 0;
  // Its standard input, output and error, and one more; it inherits no other. A null one is left
  // out. Without these it inherits all that we did.
  std::optional<std::array<HANDLE, 4>> handles;
};

// Finds the program as cmd does, and runs a batch file through cmd. Returns the process.
Result<Handle> start_program(const std::vector<std::string>& command, const Start& start);
// Nothing if it still runs after `wait`.
std::optional<ExitStatus> wait_for_end(const Handle& process, std::chrono::milliseconds wait);

// A process of ours that has no console, and outlives us. Its standard input ends with `lifeline`.
struct Helper {
  Handle process, lifeline;
};
inline constexpr std::string_view job_flag = "--do-job", late_job_flag = "--do-job-after-input";
Helper start_helper(std::string_view flag, const Job& job, const Job::Arguments& arguments,
                    HANDLE shared = nullptr);
std::vector<std::string> job_command(std::string_view flag, const Job& job,
                                     const Job::Arguments& arguments);

// For reading and writing at its end, while others do the same.
Handle open_output(const std::string& path, DWORD flags = 0);
// Its last `most` bytes.
std::string end_of_output(const Handle& output, size_t most);

}  // namespace drawmeter::os
