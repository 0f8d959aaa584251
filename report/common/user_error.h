// Why a command cannot go on.
#pragma once

#include <stdexcept>

#include "base/result.h"

namespace drawmeter {

// Bad usage or input. The message is one line that names the cause and, where it can, the fix.
struct UserError : std::runtime_error {
  explicit UserError(Error cause) : runtime_error(cause.text()), error(std::move(cause)) {}
  explicit UserError(std::string_view reason) : UserError(Error{std::string(reason)}) {}

  Error error;
};

}  // namespace drawmeter
