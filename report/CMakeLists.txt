# The standard library's headers are most of the compile time, and as one file they are read once.
set(CMAKE_UNITY_BUILD ON)
foreach(module common read analysis write live)
  add_subdirectory(${module})
endforeach()
