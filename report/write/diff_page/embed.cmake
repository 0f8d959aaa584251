# Joins the page's files into the C++ source OUTPUT. Run with -P; CHART_JS is Chart.js's path.
set(here "${CMAKE_CURRENT_LIST_DIR}")
file(READ "${here}/diff.html" page)
file(READ "${here}/../page/page.css" shared_style)
file(READ "${here}/diff.css" style)
file(READ "${here}/../page/common.js" common)
file(READ "${here}/diff.js" script)
file(READ "${CHART_JS}" chart_js)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")

# The data goes between two string literals.
set(data [[)page"sv;
extern const std::string_view diff_page_after_data = R"page(]])
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "#include <string_view>
namespace drawmeter::report {
using std::string_view_literals::operator\"\"sv;
extern const std::string_view diff_page_before_data = R\"page(${page})page\"sv;
}
")
