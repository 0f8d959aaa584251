#include "perf/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <charconv>
#include <memory>

namespace drawmeter::perf {
namespace {

// A bit for each number that a Descriptor holds. It has no lock, which a child might find taken.
class HeldNumbers {
 public:
  // A higher one counts as held for ever, and so stays open in a child.
  static constexpr int limit = 1 << 16;

  void add(int fd) {
    if (fd < limit) words_[fd / 32] |= bit_of(fd);
  }
  void remove(int fd) {
    if (fd < limit) words_[fd / 32] &= ~bit_of(fd);
  }
  bool has(int fd) const { return fd >= limit || (words_[fd / 32] & bit_of(fd)) != 0; }

  void close_all() {
    for (int word = 0; word < limit / 32; ++word) {
      for (uint32_t bits = words_[word].exchange(0); bits != 0; bits &= bits - 1) {
        close(word * 32 + std::countr_zero(bits));
      }
    }
  }

 private:
  static uint32_t bit_of(int fd) { return 1U << fd % 32; }

  std::array<std::atomic<uint32_t>, limit / 32> words_{};
};

constinit HeldNumbers held_numbers;

std::pair<uint64_t, uint64_t> file_of(int fd) {
  struct stat status {};
  if (fd < 0 || fstat(fd, &status) != 0) return {};
  return {status.st_dev, status.st_ino};
}

template <class Call>
auto despite_signals(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result < 0 ? -errno : result;
}

}  // namespace

Descriptor::Descriptor(int fd) : fd_(fd), file_(file_of(fd)) {
  if (fd < 0) return;
  [[maybe_unused]] static const int arranged =
      pthread_atfork(nullptr, nullptr, [] { held_numbers.close_all(); });
  held_numbers.add(fd);
}

Descriptor::Descriptor(const std::string& path, int flags)
    : Descriptor(open(path.c_str(), flags | O_CLOEXEC)) {}

Descriptor::~Descriptor() {
  if (fd_ < 0 || !held_numbers.has(fd_)) return;
  const bool is_ours = file_of(fd_) == file_;
  held_numbers.remove(fd_);
  if (is_ours) close(fd_);
}

int Descriptor::fd() const {
  return fd_ >= 0 && held_numbers.has(fd_) && file_of(fd_) == file_ ? fd_ : -1;
}

int Descriptor::ioctl(unsigned long request, void* argument) const {
  return despite_signals([&] { return ::ioctl(fd(), request, argument); });
}

int64_t Descriptor::read(void* buffer, size_t size) const {
  return despite_signals([&] { return ::read(fd(), buffer, size); });
}

std::optional<std::vector<std::string>> names_in(const std::string& path) {
  const auto close_folder = [](DIR* folder) { closedir(folder); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()), close_folder);
  if (!folder) return std::nullopt;
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<std::string> read_attribute(const std::string& path) {
  std::array<char, 4096> bytes{};
  const int64_t size = Descriptor(path, O_RDONLY).read(bytes.data(), bytes.size());
  if (size < 0) return std::nullopt;
  return std::string(bytes.data(), size);
}

std::optional<uint64_t> number_in(const std::string& path) {
  const std::string text = read_attribute(path).value_or("");
  uint64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) return {};
  return number;
}

}  // namespace drawmeter::perf
