drawmeter_module(drawmeter_perf
  counter.cpp
  layout.cpp
  multiplex.cpp
  selection.cpp
  statistics.cpp
  value.cpp)
target_link_libraries(drawmeter_perf PUBLIC drawmeter_base)

# Each sampled source is a library in a folder of its own, which links drawmeter_perf. It is added
# and linked here, and listed in sampled_sources.cpp.
add_library(drawmeter_sampled_sources STATIC sampled_sources.cpp)
target_link_libraries(drawmeter_sampled_sources PUBLIC drawmeter_perf)
add_subdirectory(adreno)
target_link_libraries(drawmeter_sampled_sources PRIVATE drawmeter_adreno)
add_subdirectory(intel)
target_link_libraries(drawmeter_sampled_sources PRIVATE drawmeter_intel)
