drawmeter_test(counters formula_test.cpp gl_test.cpp khr_test.cpp listing_test.cpp vulkan_statistics_test.cpp)
target_link_libraries(counters_test PRIVATE gl_run i915_sim_run rig_support)
target_compile_definitions(counters_test PRIVATE PYTHON="${Python3_EXECUTABLE}")
add_dependencies(counters_test drawmeter)
# It only starts the programs that are checked, and builds twice as fast without.
target_compile_options(counters_test PRIVATE -fno-sanitize=all)
