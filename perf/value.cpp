#include "perf/value.h"

#include <charconv>

namespace drawmeter::perf {

Value Value::single(float number) {
  char text[longest_text];
  double widened = number;
  std::from_chars(text, std::to_chars(text, text + longest_text, number).ptr, widened);
  return floating(widened);
}

char* Value::write(char* text) const {
  if (kind_ == Kind::none) return text;
  char* const limit = text + longest_text;
  return (is_integer() ? std::to_chars(text, limit, bits_)
                       : std::to_chars(text, limit, as_double()))
      .ptr;
}

}  // namespace drawmeter::perf
