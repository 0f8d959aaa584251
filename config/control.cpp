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

  if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0 && errno != EEXIST) return failure("make");
  // Looked at before it is opened, since opening a device can have effects, and again after.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return failure("open");
  if (!is_own_fifo(status)) return refusal;
  descriptor_ = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
  if (descriptor_ < 0) return failure("open");
  if (fstat(descriptor_, &status) == 0 && is_own_fifo(status)) return {};
  close();
  return refusal;
}

void ControlFifo::close() noexcept {
  if (descriptor_ >= 0) ::close(descriptor_);
  descriptor_ = -1;
}

std::optional<int64_t> ControlFifo::poll() {
  // A flood of writes must cost a frame little, and must not flood stderr in turn.
  constexpr int most_reads = 16, most_complaints = 10;
  if (descriptor_ < 0) return std::nullopt;
  const int former_errno = errno;
  ControlParser::Result result;
  for (int reads = 0; reads < most_reads; ++reads) {
    char bytes[4096];
    const ssize_t size = read(descriptor_, bytes, sizeof bytes);
    if (size == 0) parser_.end_line(result);
    if (size <= 0) break;
    parser_.feed({bytes, static_cast<size_t>(size)}, result);
  }
  errno = former_errno;
  if (result.junk && complaints_ < most_complaints) {
    say("control FIFO: ignoring '" + *result.junk +
        "'; write a number of frames, 0 to stop, or -1 to go on until stopped" +
        (++complaints_ == most_complaints ? " (more junk will not be reported)" : ""));
  }
  return result.command;
}

}  // namespace drawmeter
