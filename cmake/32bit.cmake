# The two libraries once more, for 32-bit programs: a second build of this project, which leaves
# them in this build's lib32/.

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 OR DRAWMETER_SANITIZE)
  message(FATAL_ERROR "DRAWMETER_32BIT needs x86-64 and no sanitizer; configure without it")
endif()

include(ExternalProject)
set(libraries "${DRAWMETER_LIB32_DIR}/libdrawmeter_vulkan.so"
              "${DRAWMETER_LIB32_DIR}/libdrawmeter_gl.so")
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER
             DRAWMETER_WERROR Vulkan_INCLUDE_DIR nlohmann_json_DIR)
  list(APPEND inherited "-D${name}=${${name}}")
endforeach()
ExternalProject_Add(drawmeter_32bit
  SOURCE_DIR "${PROJECT_SOURCE_DIR}"
  PREFIX 32bit
  BINARY_DIR 32bit/build
  CMAKE_ARGS --toolchain "${CMAKE_CURRENT_LIST_DIR}/i386.cmake" --log-level=WARNING ${inherited}
             -DCMAKE_UNITY_BUILD=ON -DDRAWMETER_COMMAND=OFF
             "-DDRAWMETER_LIB_DIR=${DRAWMETER_LIB32_DIR}"
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${libraries}
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND "")
install(FILES ${libraries} DESTINATION lib32)
# `--strip` knows only this build's own targets.
install(CODE "if(CMAKE_INSTALL_DO_STRIP)
  file(GLOB libraries \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib32/libdrawmeter_*.so\")
  execute_process(COMMAND \"${CMAKE_STRIP}\" \${libraries} COMMAND_ERROR_IS_FATAL ANY)
endif()")

# One entry of LD_PRELOAD must serve both word sizes, or ld.so complains in every process of the
# other. It replaces $PLATFORM by one of these names, and unlike $LIB's they are the same on every
# distribution.
function(drawmeter_link_platforms library_dir)
  foreach(platform IN LISTS ARGN)
    set(folder "${DRAWMETER_LIB_DIR}/drawmeter/${platform}")
    file(RELATIVE_PATH library "${folder}" "${library_dir}/libdrawmeter_gl.so")
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${library}" "${folder}/libdrawmeter_gl.so" SYMBOLIC)
  endforeach()
endfunction()
drawmeter_link_platforms("${DRAWMETER_LIB_DIR}" x86_64 haswell xeon_phi)
drawmeter_link_platforms("${DRAWMETER_LIB32_DIR}" i686)
install(DIRECTORY "${DRAWMETER_LIB_DIR}/drawmeter" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
