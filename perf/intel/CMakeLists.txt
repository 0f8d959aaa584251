# Only libdrm's headers are used: a program that we enter needs nothing new.
find_path(DRM_INCLUDE_DIR i915_drm.h PATH_SUFFIXES libdrm drm REQUIRED)

drawmeter_module(drawmeter_intel
  builtin.cpp
  chip.cpp
  decoder.cpp
  driver_counters.cpp
  equation.cpp
  i915.cpp
  kernel.cpp
  metric_file.cpp
  metrics.cpp
  oa.cpp
  query_result.cpp
  raw_query.cpp
  recording.cpp
  replay.cpp
  report.cpp
  topology.cpp
  xe.cpp)
target_include_directories(drawmeter_intel SYSTEM PRIVATE "${DRM_INCLUDE_DIR}")
target_link_libraries(drawmeter_intel PUBLIC drawmeter_perf)
# At -O2, GCC does not vectorise the subtraction of reports.
target_compile_options(drawmeter_intel PRIVATE -ftree-vectorize)
set_target_properties(drawmeter_intel PROPERTIES UNITY_BUILD ON)
