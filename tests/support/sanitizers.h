#pragma once

#include "tests/support/process.h"

namespace drawmeter::test {

bool is_sanitized();

// Sets up the build's sanitizer, if it has one, for a program that loads our libraries. A `foreign`
// program was built without it: it gets the runtime preloaded, and its leaks and races are its
// own affair.
void add_sanitizer(Environment& environment, bool foreign);

// Adds `entry` at the end of a list such as LD_PRELOAD.
void append_to_list(Environment& environment, const std::string& name, const std::string& entry);

}  // namespace drawmeter::test
