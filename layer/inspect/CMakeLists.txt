drawmeter_room(drawmeter_inspect gl_offers.cpp vulkan_offers.cpp)
target_link_libraries(drawmeter_inspect
  PUBLIC drawmeter_perf
  PRIVATE drawmeter_gl_catalogues drawmeter_vulkan_catalogues ${CMAKE_DL_LIBS})
# Nothing here is hot.
target_compile_options(drawmeter_inspect PRIVATE -O0)
