# drawmeter_expose(TARGET SCOPE) lets TARGET include the current folder by its path in the
# repository, and no other folder. The repository's root is on no include path, so including a
# module that a target does not link fails to build.
function(drawmeter_expose target scope)
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(root "${PROJECT_BINARY_DIR}/modules/${target}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)
  target_include_directories(${target} ${scope} "${root}")
endfunction()

# drawmeter_module(TARGET SOURCE...) makes the current folder a static library.
function(drawmeter_module target)
  add_library(${target} STATIC ${ARGN})
  drawmeter_expose(${target} PUBLIC)
endfunction()

# drawmeter_injected_library(TARGET EXPORTS) makes a shared library fit for someone else's process:
# it needs only glibc, exports only what the version script EXPORTS names, and is never unloaded,
# since our thread and the capture outlive any instance or context.
# For Windows, EXPORTS is a .def file, and the DLL keeps itself loaded (base/os/windows/imports.h).
function(drawmeter_injected_library target exports)
  if(WIN32)
    target_sources(${target} PRIVATE "${exports}")
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${DRAWMETER_LIB_DIR}")
    install(TARGETS ${target} RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
    return()
  endif()
  target_link_options(${target} PRIVATE
    "LINKER:--version-script=${exports}" LINKER:-z,nodelete LINKER:-Bsymbolic LINKER:--gc-sections)
  target_link_libraries(${target} PRIVATE drawmeter_interposed)
  if(NOT DRAWMETER_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--no-undefined)
    # The runtime's reserve for exceptions must be made before any constructor of ours can throw.
    target_link_options(${target} PRIVATE LINKER:--undefined=__cxa_allocate_exception -l:libstdc++.a)
    target_link_libraries(${target} PRIVATE drawmeter_static_guard drawmeter_unwinding)
  endif()
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${DRAWMETER_LIB_DIR}" LINK_DEPENDS "${exports}")
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endfunction()
