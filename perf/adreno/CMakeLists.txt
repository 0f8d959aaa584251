# Only libdrm's headers are used: what is loaded into a program may need nothing but glibc.
find_path(MSM_DRM_INCLUDE_DIR msm_drm.h PATH_SUFFIXES libdrm REQUIRED)

drawmeter_module(drawmeter_adreno
  assignment.cpp
  chip_counters.cpp
  chips.cpp
  clock_map.cpp
  countables.cpp
  derived.cpp
  device_tree.cpp
  differencer.cpp
  equation.cpp
  groups.cpp
  kgsl_backend.cpp
  kgsl_clock.cpp
  msm.cpp
  name_file.cpp
  poller.cpp
  register_backend.cpp
  registers.cpp
  select_buffer.cpp
  source.cpp
  stream_backend.cpp
  system.cpp)
target_link_libraries(drawmeter_adreno PUBLIC drawmeter_perf)
target_include_directories(drawmeter_adreno SYSTEM PRIVATE "${MSM_DRM_INCLUDE_DIR}")
# msm_drm.h names a member `or`.
target_compile_options(drawmeter_adreno PRIVATE -fno-operator-names)
# Its files are small, and the standard headers are most of their compile time.
set_target_properties(drawmeter_adreno PROPERTIES UNITY_BUILD ON)
