#include "base/json_writer.h"

#include <cmath>
#include <utility>

#include "base/text.h"

namespace drawmeter {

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
  for (size_t length = 0; !text.empty(); text.remove_prefix(std::max<size_t>(length, 1))) {
    length = character_length(text);
    const auto c = static_cast<uint8_t>(text[0]);
    if (c == '"' || c == '\\') text_ += '\\';
    if (c < ' ' || c == '<') {
      text_.append("\\u00").append({"0123"[c / 16], "0123456789abcdef"[c % 16]});
    } else {
      text_ += length == 0 ? "\ufffd" : text.substr(0, length);
    }
  }
  text_ += '"';
}

void JsonWriter::value(double number) {
  if (!std::isfinite(number)) return atom("null");
  const double size = std::abs(number);
  const bool plain = size == 0 || (size >= 1e-4 && size < 1e16);
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char digits[32];
  atom({digits, std::to_chars(digits, std::end(digits), number, format).ptr});
}

void JsonWriter::value(std::optional<double> number) { value(number.value_or(NAN)); }

}  // namespace drawmeter
