drawmeter_test(perf columns_test.cpp get_metrics_test.cpp model_test.cpp)
target_link_libraries(perf_test PRIVATE drawmeter_measure test_support)
target_compile_definitions(perf_test PRIVATE GET_METRICS="${PROJECT_SOURCE_DIR}/scripts/get-metrics")
