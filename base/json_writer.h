// Writes JSON as it goes. A tree of a million frames would not fit in memory, and a JSON
// library's tree allocates in its destructor, which ends a program that is out of memory.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drawmeter {

class JsonWriter {
 public:
  // The members and items of the outermost `lined_depth` levels get a line each.
  explicit JsonWriter(size_t lined_depth) : lined_depth_(lined_depth) {}

  // `fill` writes the members, with `key` or `set`.
  template <class Fill>
  void object(const Fill& fill) {
    open('{');
    fill();
    close('}');
  }

  // `fill` writes the items.
  template <class Fill>
  void list(const Fill& fill) {
    open('[');
    fill();
    close(']');
  }

  JsonWriter& key(std::string_view name);

  template <class Value>
  void set(std::string_view name, const Value& content) {
    key(name).value(content);
  }

  // Bytes that are not UTF-8 become U+FFFD. `<` is escaped, so no text can end a script element.
  void value(std::string_view text);
  void value(const std::vector<std::string>& texts) {
    list([&] {
      for (const std::string& text : texts) value(text);
    });
  }
  void value(double number);
  void value(std::optional<double> number);
  template <std::integral Number>
  void value(Number number) {
    atom(std::same_as<Number, bool> ? (number ? "true" : "false") : std::to_string(number));
  }

  // `json` is a value that another writer made.
  void embed(std::string_view json) { atom(json); }

  const std::string& text() const { return text_; }

 private:
  void open(char bracket);
  void close(char bracket);
  void separate();
  void atom(std::string_view text);

  size_t lined_depth_;
  size_t depth_ = 0;
  bool is_first_ = true;
  bool after_key_ = false;
  std::string text_;
};

}  // namespace drawmeter
