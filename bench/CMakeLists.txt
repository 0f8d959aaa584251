find_package(benchmark REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_library(bench_load INTERFACE)
drawmeter_expose(bench_load INTERFACE)

add_executable(vulkan_load vulkan_load.cpp)
target_link_libraries(vulkan_load PRIVATE bench_load vulkan_kit)

add_executable(gl_load gl_load.cpp)
target_link_libraries(gl_load PRIVATE bench_load OpenGL::OpenGL OpenGL::EGL)

add_executable(micro micro.cpp)
target_link_libraries(micro PRIVATE drawmeter_measure benchmark::benchmark_main)

add_executable(oa_decoding oa_decoding.cpp)
target_link_libraries(oa_decoding PRIVATE drawmeter_intel benchmark::benchmark_main)
