find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDRM REQUIRED libdrm)

add_library(i915_sim MODULE
  buffers.cpp contexts.cpp describe.cpp device.cpp gpu.cpp interpose.cpp jobs.cpp knobs.cpp
  metric_sets.cpp perf_stream.cpp reports.cpp streamer.cpp syncobjs.cpp transfers.cpp xe.cpp)
target_include_directories(i915_sim SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(i915_sim PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It is preloaded into programs that have no sanitizer, and it walks millions of commands.
target_compile_options(i915_sim PRIVATE -fno-sanitize=all -O1)
target_link_options(i915_sim PRIVATE -fno-sanitize=all)
set_target_properties(i915_sim PROPERTIES UNITY_BUILD ON)
configure_file(run run COPYONLY)

# Tests link this to have the simulator built and its wrapper's path in I915_SIM_RUN.
add_library(i915_sim_run INTERFACE)
add_dependencies(i915_sim_run i915_sim)
target_compile_definitions(i915_sim_run INTERFACE I915_SIM_RUN="${CMAKE_CURRENT_BINARY_DIR}/run")

drawmeter_test(i915_sim simulator_test.cpp)
target_include_directories(i915_sim_test SYSTEM PRIVATE ${LIBDRM_INCLUDE_DIRS})
target_link_libraries(i915_sim_test PRIVATE i915_sim_run)
