find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Test code is not what is measured, and unoptimised it builds in half the time.
add_compile_options(-O0)

# drawmeter_test(NAME SOURCE...) builds NAME_test, whose tests carry the CTest label NAME.
# Its sources are compiled as one, since GoogleTest's headers are most of the compile time.
function(drawmeter_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test ALONE "" "")
  add_executable(${name}_test ${test_UNPARSED_ARGUMENTS})
  drawmeter_expose(${name}_test PRIVATE)
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main)
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name} TIMEOUT 300 RUN_SERIAL ${test_ALONE})
endfunction()

add_subdirectory(apps/vulkan)
add_subdirectory(apps/gl)
add_subdirectory(support)
add_subdirectory(rigs)
add_subdirectory(layer/vulkan)
add_subdirectory(layer/gl)
add_subdirectory(base)
add_subdirectory(config)
add_subdirectory(measure)
add_subdirectory(layer/generator)
add_subdirectory(layer/vulkan/rigs)
add_subdirectory(perf/intel)
add_subdirectory(report)
add_subdirectory(cli)
add_subdirectory(perf/adreno)
add_subdirectory(perf)
add_subdirectory(layer/counters)
add_subdirectory(games)
add_subdirectory(packaging)
add_subdirectory(stress)
