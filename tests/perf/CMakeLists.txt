drawmeter_test(perf columns_test.cpp model_test.cpp)
target_link_libraries(perf_test PRIVATE drawmeter_measure)
