#include "perf/files.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

namespace drawmeter::perf {
namespace {

TEST(Descriptor, LeavesAloneAFileThatTookItsNumber) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], "x", 1), 1);
  char byte = 0;
  int number = -1;
  {
    const Descriptor ours("/dev/zero", O_RDONLY);
    number = ours.fd();
    ASSERT_EQ(dup2(ends[0], number), number);
    EXPECT_EQ(ours.read(&byte, 1), -EBADF);
  }
  EXPECT_EQ(read(number, &byte, 1), 1);
  EXPECT_EQ(byte, 'x');
  for (const int fd : {ends[0], ends[1], number}) close(fd);
}

}  // namespace
}  // namespace drawmeter::perf
