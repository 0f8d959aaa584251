// The manual page, written from what the subcommands and the option table say of themselves.
#pragma once

#include <string>

#include "cli/command.h"

namespace drawmeter::cli {

// In roff.
std::string man_page(const Usages& commands);

}  // namespace drawmeter::cli
