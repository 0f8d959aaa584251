add_subdirectory(adreno_sim)
add_subdirectory(i915_sim)
add_subdirectory(mock_vulkan)
add_subdirectory(scarcity)
