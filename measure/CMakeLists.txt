# For readers of a capture: the headers that describe its format, which need no library.
add_library(drawmeter_columns INTERFACE)
drawmeter_expose(drawmeter_columns INTERFACE)

drawmeter_room(drawmeter_measure
  brackets.cpp
  capture_writer.cpp
  clock.cpp
  collector.cpp
  counter_columns.cpp
  counters.cpp
  csv.cpp
  files.cpp
  frame_clock.cpp
  hitch_filter.cpp
  labels.cpp
  output_file.cpp
  process.cpp
  queue.cpp
  recorder.cpp
  row_builder.cpp
  row_formatter.cpp
  row_merger.cpp
  run_list.cpp
  sample_history.cpp
  samplers.cpp
  sampling.cpp
  session.cpp
  shader_set.cpp
  sidecar.cpp
  stamp_placer.cpp
  submission.cpp
  summary.cpp
  worker.cpp)
target_link_libraries(drawmeter_measure
  PUBLIC drawmeter_config drawmeter_perf Threads::Threads
  PRIVATE drawmeter_sampled_sources nlohmann_json::nlohmann_json xxhash_inline zstd ${CMAKE_DL_LIBS})
# Lets the row writer round with one instruction.
target_compile_options(drawmeter_measure PRIVATE -fno-math-errno)
target_compile_definitions(drawmeter_measure PRIVATE DRAWMETER_VERSION="${PROJECT_VERSION}")
