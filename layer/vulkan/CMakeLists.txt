find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)
drawmeter_generate(vulkan "${VULKAN_REGISTRY}" tables.h dispatch.cpp registry.cpp)

# What the command needs too, to list a device's counters.
drawmeter_room(drawmeter_vulkan_catalogues counters/khr_catalogue.cpp)
target_link_libraries(drawmeter_vulkan_catalogues PUBLIC drawmeter_perf vulkan_headers)

add_library(drawmeter_vulkan SHARED
  batch_planner.cpp
  chain.cpp
  command_buffer.cpp
  counters/brackets.cpp
  counters/counter_queries.cpp
  counters/counter_readback.cpp
  counters/device_counters.cpp
  counters/intel_source.cpp
  counters/khr_source.cpp
  counters/statistics_source.cpp
  device.cpp
  device_request.cpp
  entry.cpp
  hooks/commands.cpp
  hooks/instance.cpp
  hooks/names.cpp
  hooks/queries.cpp
  hooks/queues.cpp
  hooks/shaders.cpp
  hooks/targets.cpp
  host_readback.cpp
  instance.cpp
  instance_settings.cpp
  last_resort.cpp
  query_set.cpp
  render_pass.cpp
  resources.cpp
  shaders.cpp
  spirv.cpp
  split_pass.cpp
  stamper.cpp
  targets.cpp
  wrapper.cpp
  "${generated}/dispatch.cpp"
  "${generated}/registry.cpp")
add_dependencies(drawmeter_vulkan drawmeter_vulkan_generated)
drawmeter_expose(drawmeter_vulkan PRIVATE)
target_include_directories(drawmeter_vulkan SYSTEM PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}" "${SPIRV_INCLUDE_DIR}")
target_compile_definitions(drawmeter_vulkan PRIVATE
  VK_NO_PROTOTYPES "DRAWMETER_LIBRARY_NAME=\"$<TARGET_FILE_NAME:drawmeter_vulkan>\"")
target_link_libraries(drawmeter_vulkan PRIVATE drawmeter_vulkan_catalogues)
target_link_libraries(drawmeter_vulkan PRIVATE drawmeter_intel drawmeter_measure vulkan_headers ${CMAKE_DL_LIBS})
drawmeter_guest(drawmeter_vulkan "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
