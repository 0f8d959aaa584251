// The libFuzzer target that bench/report_fuzz builds. What follows a form feed is the .json.
#include <unistd.h>

#include <fstream>

#include "tests/report/exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const std::string path = "input-" + std::to_string(getpid()) + ".csv";
  const std::string_view input(data, size);
  const size_t cut = std::min(input.find('\f'), size);
  std::ofstream(path) << input.substr(0, cut);
  std::ofstream(path + ".json") << input.substr(std::min(cut + 1, size));
  drawmeter::test::exercise(path);
  return 0;
}
