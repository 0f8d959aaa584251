#include "tests/support/requirements.h"

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/files.h"

namespace drawmeter::test {
namespace {

// GoogleTest takes this exception to mean that the result has been reported already.
[[noreturn]] void leave_test(testing::TestPartResult::Type result, const std::string& reason) {
  throw testing::AssertionException({result, __FILE__, __LINE__, reason.c_str()});
}

[[noreturn]] void report_missing(const std::string& what, const std::string& package) {
  const std::string reason = what + " is missing; install " + package;
  if (std::getenv("CI")) fail(reason);
  skip(reason);
}

}  // namespace

void skip(const std::string& reason) {
  [&] { GTEST_SKIP() << reason; }();
  leave_test(testing::TestPartResult::kSkip, reason);
}

void fail(const std::string& reason) {
  ADD_FAILURE() << reason;
  leave_test(testing::TestPartResult::kFatalFailure, reason);
}

void require_file(const std::string& path, const std::string& package) {
  if (!exists(path)) report_missing(path, package);
}

std::string require_program(const std::string& name, const std::string& package) {
  const char* search_path = std::getenv("PATH");
  for (std::string& folder : split(search_path ? search_path : "", ':')) {
    if (exists(folder.append("/").append(name))) return folder;
  }
  report_missing(name, package);
}

}  // namespace drawmeter::test
