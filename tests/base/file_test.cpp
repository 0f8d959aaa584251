#include "base/os/file.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

namespace drawmeter::os {
namespace {

TEST(File, LeavesAloneAFileThatTookItsNumber) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  ASSERT_EQ(write(ends[1], "x", 1), 1);
  char byte = 0;
  int number = -1;
  {
    const Result<File> ours = File::open("/dev/zero", File::reading);
    ASSERT_TRUE(ours);
    number = ours->descriptor();
    ASSERT_EQ(dup2(ends[0], number), number);
    EXPECT_EQ(ours->read(&byte, 1).error().code, EBADF);
  }
  EXPECT_EQ(read(number, &byte, 1), 1);
  EXPECT_EQ(byte, 'x');
  for (const int fd : {ends[0], ends[1], number}) close(fd);
}

TEST(File, IsClosedInAForkedChildAlone) {
  const Result<File> file = File::open("/dev/zero", File::reading);
  ASSERT_GE(file->descriptor(), 200);
  const pid_t child = fork();
  if (child == 0) _exit(file->descriptor() < 0 ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(file->read_up_to(5000)->size(), 5000);
}

TEST(File, AFailureGivesItsCodeAndKeepsErrno) {
  errno = EDOM;
  const Result<std::string> text = read_file("/no/such/file", 1);
  EXPECT_EQ(errno, EDOM);
  EXPECT_EQ(text.error().during("cannot read", "make it").text(),
            "cannot read: No such file or directory; make it");
  EXPECT_EQ(text.error().code, ENOENT);
}

}  // namespace
}  // namespace drawmeter::os
