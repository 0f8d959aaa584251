// Runs the command as a user would, in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include "tests/support/process.h"
#include "tests/support/sanitizers.h"

namespace drawmeter::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class InFolder : public testing::Test {
 protected:
  // In `script`, `drawmeter` is the program under test.
  Command command(const std::string& script) const {
    Command result{{"sh", "-c", "PATH=$(dirname '" DRAWMETER "'):$PATH; " + script}};
    result.folder = folder_.path();
    add_sanitizer(result.environment, /*foreign=*/false);
    return result;
  }

  Outcome shell(const std::string& script) const { return run(command(script)); }
  std::string path(const std::string& name) const { return folder_ / name; }
  Words files() const { return names_in(folder_.path()); }

  void expect_user_error(const std::string& script, const std::string& message) const {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_EQ(outcome.out, "") << script;
    EXPECT_THAT(split(outcome.err, '\n'),
                ElementsAre(testing::AllOf(StartsWith("drawmeter: "), HasSubstr(message))))
        << script;
  }

 private:
  TempFolder folder_;
};

}  // namespace drawmeter::test
