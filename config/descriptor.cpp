#include "config/descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace drawmeter {

bool Descriptor::adopt(int opened) noexcept {
  constexpr int far_above = 200;
  if (opened < 0) return false;
  close();
  struct stat status {};
  fstat(opened, &status);
  device_ = status.st_dev;
  inode_ = status.st_ino;
  const int moved = fcntl(opened, F_DUPFD_CLOEXEC, far_above);
  if (moved >= 0) ::close(opened);
  number_ = moved >= 0 ? moved : opened;
  return true;
}

int Descriptor::get() const noexcept {
  const int number = number_;
  struct stat status {};
  if (number < 0 || fstat(number, &status) != 0) return -1;
  return status.st_dev == device_ && status.st_ino == inode_ ? number : -1;
}

void Descriptor::close() noexcept {
  const int number = get();
  number_ = -1;
  if (number >= 0) ::close(number);
}

}  // namespace drawmeter
