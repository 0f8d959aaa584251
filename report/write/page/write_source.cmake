# Fills in the template `page`, and writes it to the C++ source OUTPUT as NAME_before_data and
# NAME_after_data. CHART_JS is Chart.js's path.
function(write_source name)
  file(READ "${CHART_JS}" chart_js)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")

  # The data goes between two string literals.
  set(data ")page\"sv;\nextern const std::string_view ${name}_after_data = R\"page(")
  string(CONFIGURE "${page}" page @ONLY)
  file(WRITE "${OUTPUT}" "#include <string_view>
namespace drawmeter::report {
using std::string_view_literals::operator\"\"sv;
extern const std::string_view ${name}_before_data = R\"page(${page})page\"sv;
}
")
endfunction()
