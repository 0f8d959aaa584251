// Ways to end the running test from any depth of calls.
#pragma once

#include <string>

namespace drawmeter::test {

// For what no package can supply, such as a feature that the driver lacks.
[[noreturn]] void skip(const std::string& reason);
[[noreturn]] void fail(const std::string& reason);

// A missing Debian package skips the test, or fails it when the variable CI is set.
void require_file(const std::string& path, const std::string& package);
// Returns the program's path.
std::string require_program(const std::string& name, const std::string& package);

}  // namespace drawmeter::test
