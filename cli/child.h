// Runs a program as if we were not in between.
#pragma once

#include <string>
#include <vector>

namespace drawmeter::cli {

struct Ending {
  int start_error = 0;  // An errno, if the program could not be started.
  int status = 0;       // As a shell would give it.
  int signal = 0;       // That killed it.
};

// Waits for the program to end. We outlive Ctrl-C, and pass on signals that were sent to us alone.
Ending run_child(const std::vector<std::string>& command);

// Dies of the program's signal, so that a shell's loop stops on Ctrl-C; else returns its status.
int end_likewise(const Ending& ending);

}  // namespace drawmeter::cli
