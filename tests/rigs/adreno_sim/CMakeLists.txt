add_library(adreno_sim MODULE
  gpu.cpp interpose.cpp kgsl.cpp kgsl_submission.cpp knobs.cpp msm.cpp packets.cpp stream.cpp)
target_link_libraries(adreno_sim PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It is preloaded ahead of any sanitizer's runtime, and it takes ten thousand samples a second.
target_compile_options(adreno_sim PRIVATE -fno-sanitize=all -O1)
target_link_options(adreno_sim PRIVATE -fno-sanitize=all)
set_target_properties(adreno_sim PROPERTIES UNITY_BUILD ON)
configure_file(run run COPYONLY)

# Tests link this to have the simulator built, its wrapper's path in ADRENO_SIM_RUN, and the
# emulator's command, if the build is for another processor, in ADRENO_SIM_QEMU.
add_library(adreno_sim_run INTERFACE)
add_dependencies(adreno_sim_run adreno_sim)
drawmeter_expose(adreno_sim_run INTERFACE)
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(adreno_sim_run INTERFACE
  ADRENO_SIM_RUN="${CMAKE_CURRENT_BINARY_DIR}/run" ADRENO_SIM_QEMU="${emulator}")
target_sources(adreno_sim_run INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/packets.cpp")
