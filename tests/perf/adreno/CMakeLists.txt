drawmeter_test(adreno board.cpp parts_test.cpp rows_test.cpp sample_test.cpp)
target_link_libraries(adreno_test PRIVATE drawmeter_adreno adreno_sim_run mock_vulkan_icd test_support)
target_compile_definitions(adreno_test PRIVATE DRAWMETER="$<TARGET_FILE:drawmeter>")
add_dependencies(adreno_test drawmeter drawmeter_vulkan)
