# Joins the page's files into the C++ source OUTPUT. Run with -P; CHART_JS is Chart.js's path.
set(here "${CMAKE_CURRENT_LIST_DIR}")
file(READ "${here}/page.html" page)
file(READ "${here}/page.css" style)
file(READ "${CHART_JS}" chart_js)
set(scripts "")
foreach(name common slices address frames figures selection summary charts panel growth timeline
             flame tables main)
  file(READ "${here}/${name}.js" script)
  string(APPEND scripts "${script}\n")
endforeach()
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")

# The data goes between two string literals.
set(data [[)page"sv;
extern const std::string_view page_after_data = R"page(]])
string(CONFIGURE "${page}" page @ONLY)
file(WRITE "${OUTPUT}" "#include <string_view>
namespace drawmeter::report {
using std::string_view_literals::operator\"\"sv;
extern const std::string_view page_before_data = R\"page(${page})page\"sv;
}
")
