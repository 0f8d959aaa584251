find_library(EPOXY_LIBRARY epoxy REQUIRED)
find_library(X11_LIBRARY X11 REQUIRED)
find_library(SDL2_LIBRARY libSDL2-2.0.so.0 REQUIRED)
find_library(LIBGL_LIBRARY GL REQUIRED)

# A file of scenes registers them itself.
add_executable(gl_scene events.cpp experiments.cpp kit.cpp lifetime.cpp names.cpp orders.cpp
  own_counters.cpp pacing.cpp pauses.cpp states.cpp unnoticed.cpp unwinding.cpp uploads.cpp)
drawmeter_expose(gl_scene PRIVATE)
target_link_libraries(gl_scene PRIVATE scene_orders)
set_target_properties(gl_scene PROPERTIES UNITY_BUILD ON)
target_link_libraries(gl_scene PRIVATE
  "${EPOXY_LIBRARY}" "${X11_LIBRARY}" "${XCB_LIBRARY}" "${VULKAN_LOADER}" vulkan_headers Threads::Threads)

add_executable(sdl_scene sdl.cpp)
target_link_libraries(sdl_scene PRIVATE "${SDL2_LIBRARY}")

add_library(gl_plugin MODULE plugin.cpp)
target_link_libraries(gl_plugin PRIVATE "${LIBGL_LIBRARY}" EGL)
add_executable(gl_lookups lookups.cpp)
target_link_libraries(gl_lookups PRIVATE ${CMAKE_DL_LIBS})

add_library(gl_overlay MODULE overlay.cpp)
target_link_libraries(gl_overlay PRIVATE ${CMAKE_DL_LIBS})
add_library(gl_spy MODULE spy.cpp)
target_link_libraries(gl_spy PRIVATE ${CMAKE_DL_LIBS})
