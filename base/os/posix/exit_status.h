// How a child has ended.
#pragma once

#include <sys/wait.h>

#include "base/os/subprocess.h"

namespace drawmeter::os {

// From what waitpid() gives.
inline ExitStatus status_of_wait(int status) {
  if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

}  // namespace drawmeter::os
