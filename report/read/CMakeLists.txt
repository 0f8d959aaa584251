drawmeter_module(drawmeter_report_read
  blocks.cpp calls.cpp cells.cpp counters.cpp formula_cells.cpp label_folder.cpp layout.cpp numbers.cpp
  quoted_breaks.cpp reader.cpp row.cpp row_parser.cpp sidecar.cpp stream.cpp timeline.cpp)
target_link_libraries(drawmeter_report_read PUBLIC drawmeter_report_common
  PRIVATE drawmeter_standalone fmt::fmt-header-only nlohmann_json::nlohmann_json xxhash_inline zstd)
