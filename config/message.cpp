#include "config/message.h"

#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>

namespace drawmeter {
namespace {

// Holds back the signals that a failed write raises, and swallows the one that we caused.
class QuietWrite {
 public:
  QuietWrite() {
    sigemptyset(&raised_by_writes_);
    sigaddset(&raised_by_writes_, SIGPIPE);
    sigaddset(&raised_by_writes_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &raised_by_writes_, &former_);
  }
  ~QuietWrite() { pthread_sigmask(SIG_SETMASK, &former_, nullptr); }

  void swallow() {
    const timespec at_once{};
    sigtimedwait(&raised_by_writes_, nullptr, &at_once);
  }

 private:
  sigset_t raised_by_writes_{};
  sigset_t former_{};
};

iovec piece(std::string_view text) { return {const_cast<char*>(text.data()), text.size()}; }

}  // namespace

void say(std::string_view text) noexcept {
  constexpr int patience_ms = 100;
  const int former_errno = errno;
  pollfd target{.fd = STDERR_FILENO, .events = POLLOUT};
  if (poll(&target, 1, patience_ms) != 0) {
    QuietWrite quiet;
    const iovec line[] = {piece("drawmeter: "), piece(text), piece("\n")};
    if (writev(STDERR_FILENO, line, 3) < 0 && (errno == EPIPE || errno == EFBIG)) quiet.swallow();
  }
  errno = former_errno;
}

std::string error_text(int error) {
  const char* text = strerrordesc_np(error);
  return text ? text : "error " + std::to_string(error);
}

}  // namespace drawmeter
