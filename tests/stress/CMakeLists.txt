add_executable(self_loading self_loading.cpp)
target_link_libraries(self_loading PRIVATE vulkan_headers ${CMAKE_DL_LIBS})

drawmeter_test(stress
  endurance_test.cpp failure_test.cpp installs_test.cpp output_test.cpp safety_test.cpp subject.cpp
  unwinding_test.cpp)
target_link_libraries(stress_test PRIVATE gl_run rig_support scarcity_rig scene_orders)
target_compile_definitions(stress_test PRIVATE
  DATA_DIR="${DRAWMETER_DATA_DIR}" LIB_FOLDER="${CMAKE_INSTALL_LIBDIR}"
  LAYER_LIBRARY="$<TARGET_FILE:drawmeter_vulkan>" SELF_LOADING="$<TARGET_FILE:self_loading>")
add_dependencies(stress_test self_loading)
# It only starts the programs that are checked, and builds twice as fast without.
target_compile_options(stress_test PRIVATE -fno-sanitize=all)
