#include "base/os/background_program.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/os/clock.h"
#include "base/os/folder_trimmer.h"
#include "base/os/posix/exit_status.h"
#include "base/os/standalone.h"

namespace drawmeter::os {
namespace {

constexpr const char* output_name = "/.output";

// What the keeper tells us.
struct Outcome {
  int start_error = 0;
  int wait_status = 0;
};

// The program writes to a pseudo-terminal: it then sends each line at once, and gets no SIGPIPE
// if the keeper dies.
class OutputKeeper {
 public:
  // Makes it this process's standard output and error.
  bool open_terminal() {
    terminal_ = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (terminal_ < 0 || grantpt(terminal_) != 0 || unlockpt(terminal_) != 0) return false;
    const winsize size{.ws_row = 24, .ws_col = 80};
    ioctl(terminal_, TIOCSWINSZ, &size);
    // Our own copy keeps the other end from hanging up.
    const int end = open(ptsname(terminal_), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return end >= 0 && dup2(end, STDOUT_FILENO) >= 0 && dup2(end, STDERR_FILENO) >= 0;
  }

  int descriptor() const { return terminal_; }

  void take() {
    constexpr size_t most_kept = 256 << 10;
    char bytes[4096];
    ssize_t size = 0;
    for (int i = 0; i < 32 && (size = read(terminal_, bytes, sizeof bytes)) > 0; ++i) {
      text_.append(bytes, size);
      is_new_ = true;
    }
    if (text_.size() > 2 * most_kept) text_.erase(0, text_.size() - most_kept);
  }

  void publish(const std::string& folder, bool at_once) {
    if (!is_new_ || (!at_once && now_ns() < due_ns_)) return;
    is_new_ = !replace_file(folder + output_name, text_);
    due_ns_ = now_ns() + 200'000'000;
  }

 private:
  int terminal_ = -1;
  std::string text_;
  bool is_new_ = false;
  uint64_t due_ns_ = 0;
};

void tell(int socket, Outcome outcome) { send(socket, &outcome, sizeof outcome, MSG_NOSIGNAL); }

void redirect_to_null(std::initializer_list<int> descriptors) {
  const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int descriptor : descriptors) dup2(null, descriptor);
  close(null);
}

void keep(const std::vector<std::string>& command, const std::string& folder, bool hides_output,
          int socket) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  setsid();
  prctl(PR_SET_NAME, "top-keeper");  // `pkill drawmeter` must not find it.
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // A launcher's children may outlive it, and go on writing.
  OutputKeeper output;
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (hides_output) redirect_to_null({STDIN_FILENO});
  pid_t program = hides_output && !output.open_terminal() ? -1 : fork();
  if (program == 0) {
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &before, nullptr);
    tell(socket, {.start_error = exec(command).code});
    _exit(127);
  }
  if (program < 0) return tell(socket, {.start_error = errno});
  setpgid(program, program);
  redirect_to_null({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});

  FolderTrimmer trimmer(folder);
  uint64_t deadline_ns = 0;
  std::optional<int> wait_status;
  for (bool has_children = true; has_children || socket >= 0;) {
    pollfd inputs[] = {{socket, POLLIN}, {output.descriptor(), POLLIN}};
    poll(inputs, std::size(inputs), 50);
    char request = 0;
    if (inputs[0].revents != 0 && read(socket, &request, 1) <= 0) socket = -1;
    if (request != 0 && program > 0) kill(-program, SIGTERM);
    if (request == 'k') deadline_ns = now_ns() + 3'000'000'000;
    const bool is_overdue = deadline_ns != 0 && now_ns() > deadline_ns;
    if (is_overdue && program > 0) kill(-program, SIGKILL);
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    has_children = ended >= 0;
    output.take();
    output.publish(folder, /*at_once=*/ended == program);
    if (ended == program) wait_status = status;
    if (program > 0 && wait_status && (deadline_ns == 0 || is_overdue || kill(-program, 0) != 0)) {
      tell(socket, {.wait_status = *wait_status});
      program = -2;
    }
    trimmer.trim(/*has_reader=*/socket >= 0);
  }
}

void remove_folder(const std::string& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

bool is_readable(int socket, std::chrono::milliseconds wait) {
  pollfd input{socket, POLLIN};
  return poll(&input, 1, wait.count()) > 0;
}

}  // namespace

Result<std::string> make_memory_folder(bool for_sandbox) {
  const std::string place = for_sandbox ? get_env("XDG_RUNTIME_DIR", "/tmp") : "/dev/shm";
  Result<std::string> folder = make_temp_folder(place + "/drawmeter-top-");
  return folder ? folder : make_temp_folder("/tmp/drawmeter-top-");
}

struct BackgroundProgram::Keeper {
  pid_t pid = -1;
  int socket = -1;
};

BackgroundProgram::BackgroundProgram(const std::vector<std::string>& command, std::string folder,
                                     bool hides_output)
    : folder_(std::move(folder)), keeper_(std::make_unique<Keeper>()) {
  int ends[2] = {-1, -1};
  std::signal(SIGCHLD, SIG_DFL);  // If ignored, the status is lost.
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) keeper_->pid = fork();
  if (keeper_->pid == 0) {
    close(ends[0]);
    // Nothing may unwind into the code that we were forked from.
    [&]() noexcept {  // NOLINT(bugprone-exception-escape)
      keep(command, folder_, hides_output, ends[1]);
      remove_folder(folder_);
    }();
    _exit(0);
  }
  if (keeper_->pid < 0) {
    status_ = {.start_error = system_error(errno), .code = 126};
    remove_folder(folder_);
  }
  close(ends[1]);
  keeper_->socket = ends[0];
}

BackgroundProgram::~BackgroundProgram() {
  // The keeper's end closes once it has removed the folder.
  shutdown(keeper_->socket, SHUT_WR);
  Outcome unread;
  while (is_readable(keeper_->socket, std::chrono::milliseconds(500))) {
    if (read(keeper_->socket, &unread, sizeof unread) > 0) continue;
    if (keeper_->pid > 0) waitpid(keeper_->pid, nullptr, 0);
    break;
  }
  close(keeper_->socket);
}

const std::optional<ExitStatus>& BackgroundProgram::status(std::chrono::milliseconds wait) {
  if (status_ || !is_readable(keeper_->socket, wait)) return status_;
  Outcome outcome;
  if (read(keeper_->socket, &outcome, sizeof outcome) != sizeof outcome) {
    status_ = {
        .start_error = Error{"the process top-keeper was killed", "end the program yourself"},
        .code = 126};
    remove_folder(folder_);
  } else if (outcome.start_error != 0) {
    status_ = failed_start(system_error(outcome.start_error));
  } else {
    status_ = status_of_wait(outcome.wait_status);
  }
  return status_;
}

void BackgroundProgram::ask_to_end() const { send(keeper_->socket, "e", 1, MSG_NOSIGNAL); }

void BackgroundProgram::force_to_end() const { send(keeper_->socket, "k", 1, MSG_NOSIGNAL); }

std::string BackgroundProgram::output() const {
  return read_file(folder_ + output_name, SIZE_MAX).value_or("");
}

}  // namespace drawmeter::os
