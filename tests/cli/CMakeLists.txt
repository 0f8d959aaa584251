drawmeter_test(cli commands_test.cpp doctor_test.cpp run_test.cpp)
target_link_libraries(cli_test PRIVATE made_capture rig_support test_support nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE
  DRAWMETER="$<TARGET_FILE:drawmeter>"
  DRAWMETER_VERSION="${PROJECT_VERSION}"
  LIB_FOLDER="${CMAKE_INSTALL_LIBDIR}"
  DATA_DIR="${DRAWMETER_DATA_DIR}")
add_dependencies(cli_test drawmeter drawmeter_gl drawmeter_vulkan)
