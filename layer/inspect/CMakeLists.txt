drawmeter_module(drawmeter_inspect gl_device.cpp vulkan_devices.cpp vulkan_exercise.cpp)
target_link_libraries(drawmeter_inspect
  PUBLIC drawmeter_perf
  PRIVATE drawmeter_gl_catalogues drawmeter_intel drawmeter_vulkan_catalogues)
# Nothing here is hot.
target_compile_options(drawmeter_inspect PRIVATE -O0)
set_target_properties(drawmeter_inspect PROPERTIES UNITY_BUILD ON)
