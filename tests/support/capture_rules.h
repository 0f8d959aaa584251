#pragma once

#include "tests/support/capture.h"

namespace drawmeter::test {

// What holds for every capture, whatever the program and the options. Returns a line for each rule
// that is broken, with the first row that breaks it.
Words broken_rules(const Capture& capture);

}  // namespace drawmeter::test
