drawmeter_test(intel
  decoder_test.cpp equation_test.cpp golden_test.cpp iris_test.cpp metrics_test.cpp oa_test.cpp
  query_result_test.cpp raw_query_test.cpp recording_test.cpp sample_test.cpp)
target_link_libraries(intel_test PRIVATE
  drawmeter_intel gl_run rig_support rapidcheck nlohmann_json::nlohmann_json)
target_compile_definitions(intel_test PRIVATE
  DRAWMETER="$<TARGET_FILE:drawmeter>"
  INTEL_METRICS="${PROJECT_SOURCE_DIR}/../shared/data/intel-metrics")
add_dependencies(intel_test drawmeter)

# It compiles for itself, with Clang, so one build is enough.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_test(NAME Fuzz.IntelParsers
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run" "${CMAKE_CURRENT_BINARY_DIR}/fuzz")
  set_tests_properties(Fuzz.IntelParsers PROPERTIES LABELS fuzz SKIP_RETURN_CODE 77 TIMEOUT 600)
endif()
