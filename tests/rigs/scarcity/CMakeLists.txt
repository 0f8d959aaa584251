add_library(scarcity MODULE scarcity.cpp)
target_link_libraries(scarcity PRIVATE ${CMAKE_DL_LIBS})
# It stands in front of a sanitizer's allocator.
target_compile_options(scarcity PRIVATE -fno-sanitize=all)
if(DRAWMETER_SANITIZE)
  target_compile_definitions(scarcity PRIVATE SANITIZED)
endif()

# Tests link this to have the library built and its path in SCARCITY_LIBRARY.
add_library(scarcity_rig INTERFACE)
add_dependencies(scarcity_rig scarcity)
drawmeter_expose(scarcity_rig INTERFACE)
target_compile_definitions(scarcity_rig INTERFACE SCARCITY_LIBRARY="$<TARGET_FILE:scarcity>")
