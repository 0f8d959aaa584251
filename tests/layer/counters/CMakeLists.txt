drawmeter_test(counters khr_test.cpp listing_test.cpp vulkan_statistics_test.cpp)
target_link_libraries(counters_test PRIVATE rig_support)
target_compile_definitions(counters_test PRIVATE
  DRAWMETER_COMMAND="$<TARGET_FILE:drawmeter>" PYTHON="${Python3_EXECUTABLE}")
add_dependencies(counters_test drawmeter)
