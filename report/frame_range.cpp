#include "report/frame_range.h"

#include <fmt/core.h>

#include "report/error.h"
#include "report/numbers.h"
#include "report/text.h"

namespace drawmeter::report {

FrameRange parse_frame_range(std::string_view text) {
  FrameRange range;
  const size_t dash = text.find('-');
  const std::string_view first = text.substr(0, dash);
  const std::string_view last = dash == std::string_view::npos ? first : text.substr(dash + 1);
  if (text == "-" || (!first.empty() && !read_digits(first, range.first)) ||
      (!last.empty() && !read_digits(last, range.last)) || range.first > range.last) {
    throw Refusal(fmt::format("bad --frames '{}'; give FIRST-LAST, as in 100-199, or one frame",
                              printable(text)));
  }
  return range;
}

}  // namespace drawmeter::report
