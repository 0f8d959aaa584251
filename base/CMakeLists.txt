drawmeter_module(drawmeter_base expression.cpp json_writer.cpp text.cpp user_formula.cpp
  os/file.cpp os/log.cpp os/thread.cpp)
foreach(part endings file imports input_pipe log process shared_memory thread)
  target_sources(drawmeter_base PRIVATE os/${DRAWMETER_OS}/${part}.cpp)
endforeach()
add_library(drawmeter_stack STATIC os/${DRAWMETER_OS}/stack.cpp)
target_link_libraries(drawmeter_stack PUBLIC drawmeter_base)

if(WIN32)
  target_sources(drawmeter_base PRIVATE
    os/windows/clock.cpp os/windows/modules.cpp os/windows/win32.cpp)
  target_link_libraries(drawmeter_base PUBLIC advapi32 ntdll shell32 synchronization)
else()
  target_sources(drawmeter_base PRIVATE os/posix/command_line.cpp)
  target_link_libraries(drawmeter_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
  target_sources(drawmeter_stack PRIVATE os/posix/unwind_table.cpp)

  add_library(drawmeter_unwinding OBJECT os/posix/unwinding.cpp)
  target_link_libraries(drawmeter_unwinding PRIVATE drawmeter_base)
  target_link_options(drawmeter_unwinding INTERFACE LINKER:--wrap=__gxx_personality_v0)

  add_library(drawmeter_static_guard OBJECT os/posix/static_guard.cpp)
  target_link_libraries(drawmeter_static_guard PRIVATE drawmeter_base)
  target_link_options(drawmeter_static_guard INTERFACE
    LINKER:--wrap=__cxa_guard_acquire,--wrap=__cxa_guard_release,--wrap=__cxa_guard_abort)

  # A sanitizer may call these while it starts or ends.
  add_library(drawmeter_interposed OBJECT os/posix/interposed.cpp)
  target_link_libraries(drawmeter_interposed PRIVATE drawmeter_base)
  target_compile_options(drawmeter_interposed PRIVATE -fno-sanitize=all)
endif()

include(command.cmake)
