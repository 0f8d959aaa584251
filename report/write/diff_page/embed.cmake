# Joins the page's files into the C++ source OUTPUT. Run with -P; CHART_JS is Chart.js's path.
set(here "${CMAKE_CURRENT_LIST_DIR}")
file(READ "${here}/diff.html" page)
file(READ "${here}/../page/page.css" shared_style)
file(READ "${here}/diff.css" style)
file(READ "${here}/../page/common.js" common)
file(READ "${here}/diff.js" script)
include("${here}/../page/write_source.cmake")
write_source(diff_page)
