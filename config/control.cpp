#include "config/control.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "config/message.h"
#include "config/text.h"

namespace drawmeter {
namespace {

constexpr size_t longest_line = 256;

// INTEL_MEASURE takes several numbers on a line, so we do too.
std::optional<int64_t> last_number(std::string_view line) {
  std::optional<int64_t> number;
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t\r"));
    number = parse_number<int64_t>(word);
    if (!number) break;
    line = trim(line.substr(word.size()));
  }
  return number;
}

bool is_own_fifo(const struct stat& status) {
  return S_ISFIFO(status.st_mode) && status.st_uid == geteuid();
}

}  // namespace

void ControlParser::feed(std::string_view bytes, Result& result) {
  for (const char c : bytes) {
    if (c == '\n') {
      end_line(result);
    } else if (line_.size() <= longest_line) {
      line_ += c;
    }
  }
}

void ControlParser::end_line(Result& result) {
  const std::string_view line = trim(line_);
  const std::optional<int64_t> number = last_number(line);
  if (number && line_.size() <= longest_line) {
    result.command = number;
  } else if (!line.empty() && !result.junk) {
    result.junk = excerpt(line);
  }
  line_.clear();
}

std::string ControlFifo::open(const std::string& path) {
  const auto failure = [&](const char* action) {
    return std::string("control=") + path + ": cannot " + action +
           " the FIFO: " + error_text(errno) + "; choose a path in a folder that you can write to";
  };
  std::string refusal =
      "control=" + path + ": this is not a FIFO of yours; remove it or choose another path";

  constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
  if (mkfifo(path.c_str(), owner_only) != 0 && errno != EEXIST) return failure("make");
  // Looked at before it is opened, since opening a device can have effects, and again after.
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return failure("open");
  if (!is_own_fifo(status)) return refusal;
  constexpr int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW;
  if (!descriptor_.adopt(::open(path.c_str(), flags))) return failure("open");
  const int fifo = descriptor_.get();
  const bool is_own = fstat(fifo, &status) == 0 && is_own_fifo(status);
  if (is_own && (status.st_mode == (S_IFIFO | owner_only) || fchmod(fifo, owner_only) == 0)) {
    return {};
  }
  close();
  return refusal;
}

std::optional<int64_t> ControlFifo::poll() {
  // A flood of writes must cost a frame little.
  constexpr int most_reads = 2;
  if (!descriptor_.is_held()) return std::nullopt;
  const int former_errno = errno;
  const int fifo = descriptor_.get();
  if (fifo < 0) {
    close();
    say("the program closed the control FIFO's descriptor; use start= and count= instead");
  }
  ControlParser::Result result;
  for (int reads = 0; fifo >= 0 && reads < most_reads; ++reads) {
    char bytes[4096];
    const ssize_t size = read(fifo, bytes, sizeof bytes);
    if (size == 0) parser_.end_line(result);
    if (size <= 0) break;
    parser_.feed({bytes, static_cast<size_t>(size)}, result);
  }
  errno = former_errno;
  if (result.junk) complain(*result.junk);
  return result.command;
}

// A flood of junk must not flood stderr in turn.
void ControlFifo::complain(const std::string& junk) {
  constexpr int most_complaints = 10;
  if (complaints_ == most_complaints) return;
  say("control FIFO: ignoring '" + junk +
      "'; write a number of frames, 0 to stop, or -1 to go on until stopped" +
      (++complaints_ == most_complaints ? " (more junk will not be reported)" : ""));
}

}  // namespace drawmeter
