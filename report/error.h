// Why a command cannot go on.
#pragma once

#include <stdexcept>

namespace drawmeter::report {

// Bad usage or input. The message is one line that names the cause and, where it can, the fix.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace drawmeter::report
