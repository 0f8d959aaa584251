// The shells' completion scripts, written from what the subcommands and the option table say of
// themselves.
#pragma once

#include <string>

#include "cli/command.h"

namespace drawmeter::cli {

std::string bash_completion(const Usages& commands);
std::string zsh_completion(const Usages& commands);

}  // namespace drawmeter::cli
