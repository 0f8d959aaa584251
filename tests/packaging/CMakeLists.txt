if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()

add_test(NAME Packages.AreMade
         COMMAND "${PROJECT_SOURCE_DIR}/scripts/package" "${PROJECT_BINARY_DIR}"
                 "${PROJECT_BINARY_DIR}/packages")
set_tests_properties(Packages.AreMade PROPERTIES LABELS packaging FIXTURES_SETUP packages)

foreach(method lintian deb tarball system home)
  add_test(NAME Packages.${method}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test" "${PROJECT_BINARY_DIR}" ${method})
  set_tests_properties(Packages.${method} PROPERTIES
    LABELS packaging FIXTURES_REQUIRED packages SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()

add_test(NAME Shells.CompleteAndShowTheManual
  COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/shells_test.py" "${PROJECT_BINARY_DIR}")
set_tests_properties(Shells.CompleteAndShowTheManual PROPERTIES
  LABELS packaging SKIP_RETURN_CODE 77 TIMEOUT 120)
