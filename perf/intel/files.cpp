#include "perf/intel/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <memory>

namespace drawmeter::perf::intel {
namespace {

template <class Call>
auto despite_signals(const Call& call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result < 0 ? -errno : result;
}

}  // namespace

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor Descriptor::open(const std::string& path, int flags) {
  return Descriptor(::open(path.c_str(), flags | O_CLOEXEC, 0666));
}

int Descriptor::ioctl(unsigned long request, void* argument) const {
  return despite_signals([&] { return ::ioctl(fd_, request, argument); });
}

int64_t Descriptor::read(void* buffer, size_t size) const {
  return despite_signals([&] { return ::read(fd_, buffer, size); });
}

std::optional<std::vector<std::string>> names_in(const std::string& path) {
  const auto close_folder = [](DIR* folder) { closedir(folder); };
  const std::unique_ptr<DIR, decltype(close_folder)> folder(opendir(path.c_str()), close_folder);
  if (!folder) return std::nullopt;
  std::vector<std::string> names;
  while (const dirent* entry = readdir(folder.get())) names.emplace_back(entry->d_name);
  std::sort(names.begin(), names.end());
  return names;
}

std::optional<uint64_t> number_in(const std::string& path) {
  char text[32];
  const int64_t size = Descriptor::open(path, O_RDONLY).read(text, sizeof text);
  uint64_t number = 0;
  if (size <= 0 || std::from_chars(text, text + size, number).ec != std::errc{}) return {};
  return number;
}

}  // namespace drawmeter::perf::intel
