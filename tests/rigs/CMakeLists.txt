add_subdirectory(i915_sim)
