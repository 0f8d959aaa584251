#include "base/expression.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace drawmeter {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

double add(double a, double b) { return a + b; }
double subtract(double a, double b) { return a - b; }
double multiply(double a, double b) { return a * b; }

}  // namespace

// Each step returns false once there is an error.
class Expression::Parser {
 public:
  Parser(std::string_view text, const Language& language) : text_(text), language_(language) {}

  Result<Expression> run() {
    if (text_.size() > max_length) {
      fail(max_length, {"it is longer than " + std::to_string(max_length) + " characters"});
    } else if (sum() && (next() == text_.size() || expected("+, -, * or /"))) {
      return std::move(expression_);
    }
    return error_;
  }

 private:
  bool sum() {
    if (!product()) return false;
    while (const char sign = take("+-")) {
      if (!product() || !emit({sign == '+' ? add : subtract})) return false;
    }
    return true;
  }

  bool product() {
    if (!factor()) return false;
    while (const char sign = take("*/")) {
      if (!factor() || !emit({sign == '*' ? multiply : language_.divide})) return false;
    }
    return true;
  }

  bool factor() {
    bool negative = false;
    while (take("-")) negative = !negative;
    return term() && (!negative || (emit({.number = -1}) && emit({multiply})));
  }

  bool term() {
    if (take("(")) return nested(')');
    const char first = next() < text_.size() ? text_[at_] : ' ';
    if (is_digit(first) || first == '.') return number();
    return is_word_character(first) ? name() : expected("a number, a name or (");
  }

  bool nested(char closing) {
    if (++nesting_ > max_nesting) return too_deep();
    const std::string_view end(&closing, 1);
    if (!sum() || !(take(end) || expected(end))) return false;
    --nesting_;
    return true;
  }

  bool number() {
    double value = 0;
    const auto [end, error] = std::from_chars(&text_[at_], text_.data() + text_.size(), value);
    if (error != std::errc{}) return fail(at_, {"the number is malformed or out of range"});
    at_ = end - text_.data();
    return emit({.number = value});
  }

  bool name() {
    const size_t start = at_;
    std::string name(word());
    if (text_.substr(at_).starts_with(':')) {
      ++at_;
      const std::string_view second = text_.substr(at_).starts_with('\'') ? quoted() : word();
      if (second.empty()) return fail(at_, {"expected a name, alone or between single quotes"});
      name.append(":").append(second);
    }
    for (const Function& function : language_.functions) {
      if (function.name != name) continue;
      return (take("(") || expected("(")) && nested(',') && nested(')') && emit({function.apply});
    }
    const Result<Expression> meaning = language_.lookup(name);
    if (!meaning) return fail(start, meaning.error());
    return std::all_of(meaning->steps_.begin(), meaning->steps_.end(),
                       [this](const Step& step) { return emit(step); });
  }

  std::string_view word() {
    const size_t start = at_;
    while (at_ < text_.size() && is_word_character(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  // Empty if the closing quote is missing.
  std::string_view quoted() {
    const size_t start = at_ + 1, end = text_.find('\'', start);
    if (end == std::string_view::npos || end == start) return {};
    at_ = end + 1;
    return text_.substr(start, end - start);
  }

  // Skips spaces, and returns the place after them.
  size_t next() { return at_ = std::min(text_.find_first_not_of(" \t", at_), text_.size()); }

  // The next character if it is one of `wanted`, or else 0.
  char take(std::string_view wanted) {
    const bool found = next() < text_.size() && wanted.find(text_[at_]) != std::string_view::npos;
    return found ? text_[at_++] : 0;
  }

  bool emit(const Step& step) {
    step.apply ? --depth_ : ++depth_;
    expression_.steps_.push_back(step);
    return depth_ <= max_depth || too_deep();
  }

  bool too_deep() {
    return fail(at_ - 1, {"it is nested more than " + std::to_string(max_nesting) + " deep"});
  }

  bool expected(std::string_view what) { return fail(next(), {"expected " + std::string(what)}); }

  bool fail(size_t at, const Error& error) {
    const std::string shown = excerpt(text_.substr(at), 20);
    error_ = error.during(at == text_.size()
                              ? "at its end"
                              : "at character " + std::to_string(at + 1) + " ('" + shown + "')",
                          error.remedy);
    return false;
  }

  const std::string_view text_;
  const Language& language_;
  Expression expression_;
  Error error_;
  size_t at_ = 0;
  size_t nesting_ = 0;
  size_t depth_ = 0;  // Of the stack, after the steps so far.
};

Result<Expression> Expression::parse(std::string_view text, const Language& language) {
  return Parser(text, language).run();
}

}  // namespace drawmeter
