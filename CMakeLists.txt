cmake_minimum_required(VERSION 3.25)
project(drawmeter VERSION 0.1.0 LANGUAGES C CXX)

option(DRAWMETER_TESTS "Build the tests" OFF)
option(DRAWMETER_WERROR "Treat warnings as errors" OFF)
set(DRAWMETER_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/settings.cmake)
include(cmake/rooms.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(config)
add_subdirectory(perf)
add_subdirectory(measure)
add_subdirectory(layer/vulkan)
add_subdirectory(manifest)
add_subdirectory(report)
add_subdirectory(cli)

if(DRAWMETER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
