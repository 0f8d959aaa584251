find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page.cpp
  COMMAND "${CMAKE_COMMAND}" -D "CHART_JS=${CHART_JS}" -D OUTPUT=page.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake"
  DEPENDS ${page_files} "${CHART_JS}" VERBATIM)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/page.cpp"
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

drawmeter_room(drawmeter_report
  # Reading
  blocks.cpp
  cells.cpp
  frame_range.cpp
  layout.cpp
  numbers.cpp
  reader.cpp
  row_parser.cpp
  sidecar.cpp
  stream.cpp
  timeline.cpp
  # Summing
  analysis.cpp
  counters.cpp
  draws.cpp
  frames.cpp
  grouper.cpp
  groups.cpp
  passes.cpp
  site.cpp
  statistics.cpp
  # Comparing
  comparison.cpp
  diff_report.cpp
  matching.cpp
  # Telling
  findings.cpp
  html_report.cpp
  json_report.cpp
  json_writer.cpp
  kept_frames.cpp
  nesting.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/page.cpp"
  perfetto.cpp
  table.cpp
  text.cpp
  text_report.cpp
  trace_export.cpp)
target_include_directories(drawmeter_report SYSTEM PRIVATE "${PROTOZERO_INCLUDE_DIR}")
target_link_libraries(drawmeter_report
  PUBLIC drawmeter_columns
  PRIVATE fmt::fmt-header-only nlohmann_json::nlohmann_json xxhash_inline zstd Threads::Threads)
# The standard library's headers are most of the compile time, and as one file they are read once.
set_target_properties(drawmeter_report PROPERTIES UNITY_BUILD ON)
