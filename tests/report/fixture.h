// Gives text to the code under test, by way of a file.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "report/analysis/analyse.h"
#include "report/common/user_error.h"
#include "tests/report/made_capture.h"
#include "tests/support/files.h"

namespace drawmeter::test {

using namespace report;
using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;

inline const std::vector<Dimension> all_dimensions = {Dimension::pass,  Dimension::shader,
                                                      Dimension::label, Dimension::type,
                                                      Dimension::draw,  Dimension::frame};

class CaptureFile {
 public:
  explicit CaptureFile(const std::string& text, const std::string& json = "") {
    write_file(path(), text);
    if (!json.empty()) write_file(path() + ".json", json);
  }
  std::string path() const { return folder_ / "c.csv"; }

 private:
  TempFolder folder_;
};

inline Analysis analyse_text(const std::string& text, const std::string& json = "",
                             const Request& request = {.dimensions = all_dimensions,
                                                       .for_comparison = true}) {
  const CaptureFile file(text, json);
  return analyse(file.path(), request);
}

// The message that the text is rejected with; empty if it is accepted.
inline std::string error_message_of(const std::string& text, const std::string& json = "") {
  try {
    analyse_text(text, json);
    return "";
  } catch (const UserError& error) {
    return error.what();
  }
}

// Keys with their total microseconds, costliest first.
inline std::vector<std::pair<std::string, double>> totals(const Analysis& analysis,
                                                          Dimension dimension) {
  std::vector<std::pair<std::string, double>> list;
  for (const Group& group : analysis.by(dimension))
    list.emplace_back(group.key, group.total.ns / 1000);
  return list;
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace drawmeter::test
