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
  groups.cpp
  passes.cpp
  site.cpp
  statistics.cpp
  # Telling
  findings.cpp
  json_report.cpp
  json_writer.cpp
  table.cpp
  text.cpp
  text_report.cpp)
target_link_libraries(drawmeter_report
  PUBLIC drawmeter_columns
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json xxhash_inline zstd Threads::Threads)
# The standard library's headers are most of the compile time, and as one file they are read once.
set_target_properties(drawmeter_report PROPERTIES UNITY_BUILD ON)
