// Folds the labels that a program opens again and again, and never closes.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "report/read/row.h"

namespace drawmeter::report {

// Turns "token > token > token > add" into "token > add", and "step 1 > step 2" into "step N".
// Labels that repeat a few times, or that are closed again, are the program's own and stay.
class LabelFolder {
 public:
  // All of `rows` are searched before any is folded. Their new labels last until the next call.
  void fold(std::span<Row> rows);

  std::optional<std::string> warning() const;

 private:
  void find_unclosed(std::span<const Row> rows);
  std::string folded(std::string_view path) const;

  std::set<std::string, std::less<>> unclosed_;  // With N for its numbers, if those vary.
  std::set<std::string> closed_;                 // Always with N for its numbers.
  std::unordered_set<uint64_t> searched_;        // By `Identity::label`, as is the next.
  std::unordered_map<uint64_t, std::string> folded_;
};

}  // namespace drawmeter::report
