# It is sanitized with the rest, so that ThreadSanitizer sees how the GPU's writes are ordered.
add_library(mock_vulkan MODULE
  commands.cpp device.cpp entry_points.cpp gpu.cpp instance.cpp knobs.cpp objects.cpp
  performance.cpp queries.cpp queues.cpp resources.cpp)
target_link_libraries(mock_vulkan PRIVATE vulkan_headers Threads::Threads ${CMAKE_DL_LIBS})
# The knobs count calls across instances, so the loader must not unload the driver between them.
target_link_options(mock_vulkan PRIVATE LINKER:-z,nodelete)
set_target_properties(mock_vulkan PROPERTIES UNITY_BUILD ON)
configure_file(mock_icd.json mock_icd.json COPYONLY)

# Tests link this to have the driver built and its manifest's path in MOCK_VULKAN_ICD.
add_library(mock_vulkan_icd INTERFACE)
add_dependencies(mock_vulkan_icd mock_vulkan)
target_compile_definitions(mock_vulkan_icd INTERFACE
  MOCK_VULKAN_ICD="${CMAKE_CURRENT_BINARY_DIR}/mock_icd.json")

find_library(VULKAN_LOADER vulkan REQUIRED)
drawmeter_test(mock_vulkan complaints_test.cpp)
target_link_libraries(mock_vulkan_test PRIVATE mock_vulkan_icd vulkan_headers "${VULKAN_LOADER}")
