#include "report/json_writer.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace drawmeter::report {

void JsonWriter::separate() {
  if (std::exchange(after_key_, false) || depth_ == 0) return;
  if (!std::exchange(is_first_, false)) text_ += depth_ > lined_depth_ && lined_depth_ ? ", " : ",";
  if (depth_ <= lined_depth_) text_.append("\n").append(2 * depth_, ' ');
}

void JsonWriter::open(char bracket) {
  separate();
  text_ += bracket;
  ++depth_;
  is_first_ = true;
}

void JsonWriter::close(char bracket) {
  if (depth_-- <= lined_depth_ && !is_first_) text_.append("\n").append(2 * depth_, ' ');
  text_ += bracket;
  is_first_ = false;
}

void JsonWriter::atom(std::string_view text) {
  separate();
  text_ += text;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  text_ += lined_depth_ ? ": " : ":";
  after_key_ = true;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  atom("\"");
  for (const char c : text) {
    if (c == '"' || c == '\\') text_ += '\\';
    text_ += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  }
  text_ += '"';
}

void JsonWriter::value(double number) {
  atom(std::isfinite(number) ? fmt::format("{}", number) : "null");
}

void JsonWriter::value(std::optional<double> number) { value(number.value_or(NAN)); }

double to_us(double ns) { return std::round(ns) / 1000; }

}  // namespace drawmeter::report
