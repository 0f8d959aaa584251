# Only libdrm's headers, and Expat's static library: a program that we enter needs nothing new.
find_path(DRM_INCLUDE_DIR i915_drm.h PATH_SUFFIXES libdrm drm REQUIRED)
find_path(EXPAT_INCLUDE_DIR expat.h REQUIRED)
find_library(EXPAT_LIBRARY NAMES libexpat.a expat REQUIRED)

drawmeter_module(drawmeter_intel
  builtin.cpp
  chip.cpp
  decoder.cpp
  equation.cpp
  i915.cpp
  kernel.cpp
  metric_file.cpp
  metrics.cpp
  oa.cpp
  raw_query.cpp
  recording.cpp
  replay.cpp
  report.cpp
  topology.cpp
  xe.cpp)
target_include_directories(drawmeter_intel SYSTEM PRIVATE "${DRM_INCLUDE_DIR}" "${EXPAT_INCLUDE_DIR}")
target_link_libraries(drawmeter_intel PUBLIC drawmeter_perf PRIVATE "${EXPAT_LIBRARY}")
# At -O2, GCC does not vectorise the subtraction of reports.
target_compile_options(drawmeter_intel PRIVATE -ftree-vectorize)
set_target_properties(drawmeter_intel PROPERTIES UNITY_BUILD ON)
