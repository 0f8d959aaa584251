#pragma once

#include <string>

#include "tests/support/process.h"

namespace drawmeter::test {

// An X server of the test's own, on a free display.
class Xvfb {
 public:
  Xvfb();
  ~Xvfb();

  // The value for DISPLAY.
  const std::string& display() const { return display_; }

 private:
  Process server_;
  std::string display_;
};

}  // namespace drawmeter::test
