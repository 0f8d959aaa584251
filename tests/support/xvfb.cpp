#include "tests/support/xvfb.h"

#include <sys/wait.h>

#include <csignal>

#include "tests/support/requirements.h"

namespace drawmeter::test {

Xvfb::Xvfb()
    : server_({.arguments = {require_program("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0",
                             "640x480x24", "-nolisten", "tcp", "-noreset"}}) {
  server_.wait_for_output("\n");
  display_ = ":" + split(server_.out(), '\n').at(0);
}

// A server that is killed outright leaves its socket behind.
Xvfb::~Xvfb() {
  server_.signal(SIGTERM);
  siginfo_t ending;
  waitid(P_PID, server_.pid(), &ending, WEXITED | WNOWAIT);
}

}  // namespace drawmeter::test
