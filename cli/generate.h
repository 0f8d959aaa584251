// What `drawmeter --generate` prints, made from the subcommands' usages and the option table.
#pragma once

#include "cli/command.h"

namespace drawmeter::cli {

std::string man_page(const Usages& commands);  // In roff.
std::string bash_completion(const Usages& commands);
std::string zsh_completion(const Usages& commands);

}  // namespace drawmeter::cli
