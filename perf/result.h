// Errors as values.
#pragma once

#include <string>
#include <utility>
#include <variant>

namespace drawmeter::perf {

// Both parts are lower-case clauses with no full stop, and neither names the source.
struct Error {
  std::string reason;  // "permission denied"
  std::string remedy;  // "run `sudo sysctl dev.i915.perf_stream_paranoid=0`"

  std::string text() const { return remedy.empty() ? reason : reason + "; " + remedy; }
};

template <class T>
class [[nodiscard]] Result {
 public:
  template <std::convertible_to<T> From = T>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a Result is not convertible to T.
  Result(From&& value) : held_(std::in_place_index<0>, std::forward<From>(value)) {}
  Result(Error error) : held_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return held_.index() == 0; }
  T& operator*() { return std::get<0>(held_); }
  const T& operator*() const { return std::get<0>(held_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(held_); }

 private:
  std::variant<T, Error> held_;
};

}  // namespace drawmeter::perf
