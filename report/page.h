// The HTML page around its data. The build makes these from page/ and from Debian's Chart.js.
#pragma once

#include <string_view>

namespace drawmeter::report {

extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

}  // namespace drawmeter::report
