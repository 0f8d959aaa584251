// The program's arguments in the forms that we use. They may be ones that the driver will refuse.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "layer/gl/types.h"

namespace drawmeter::gl {

inline uint64_t amount(GLsizei count) { return count > 0 ? static_cast<uint64_t>(count) : 0; }

template <class Element>
std::span<const Element> array_of(const Element* elements, GLsizei count) {
  return {elements, elements ? static_cast<size_t>(amount(count)) : 0};
}

inline uint64_t total(const GLsizei* counts, GLsizei parts) {
  uint64_t sum = 0;
  for (const GLsizei count : array_of(counts, parts)) sum += amount(count);
  return sum;
}

inline std::string_view bytes_of(const void* bytes, GLsizei length) {
  const std::span<const char> span = array_of(static_cast<const char*>(bytes), length);
  return {span.data(), span.size()};
}

// A negative length means that the text ends in a NUL.
inline std::string_view text_of(const GLchar* text, GLsizei length = -1) {
  const std::string_view all = text && length < 0 ? text : bytes_of(text, length);
  return all.substr(0, all.find('\0'));
}

inline std::string joined(GLsizei count, const GLchar* const* texts,
                          const GLint* lengths = nullptr) {
  std::string whole;
  for (GLsizei i = 0; texts && i < count; ++i)
    whole += text_of(texts[i], lengths ? lengths[i] : -1);
  return whole;
}

}  // namespace drawmeter::gl
