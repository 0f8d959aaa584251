# What more than one module needs. scripts/packages/ names the Debian packages.

find_package(Threads REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(nlohmann_json REQUIRED)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(xxhash_inline INTERFACE)
target_include_directories(xxhash_inline SYSTEM INTERFACE "${XXHASH_INCLUDE_DIR}")
target_compile_definitions(xxhash_inline INTERFACE XXH_INLINE_ALL)

find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)
add_library(zstd INTERFACE)
target_include_directories(zstd SYSTEM INTERFACE "${ZSTD_INCLUDE_DIR}")
target_link_libraries(zstd INTERFACE "${ZSTD_LIBRARY}")

# Set Vulkan_INCLUDE_DIR to build against other headers; their registry is found beside them.
find_path(Vulkan_INCLUDE_DIR vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)
find_file(VULKAN_REGISTRY vk.xml HINTS "${Vulkan_INCLUDE_DIR}/../share/vulkan/registry"
          NO_DEFAULT_PATH NO_CACHE REQUIRED)
# Only Vulkan's own folders are exposed: a prefix may hold other versions of our other libraries.
# The compiler resolves the links, so a build tool sees a change of headers only by this name.
string(MAKE_C_IDENTIFIER "${Vulkan_INCLUDE_DIR}" headers_name)
set(vulkan_root "${PROJECT_BINARY_DIR}/vulkan_headers/${headers_name}")
file(MAKE_DIRECTORY "${vulkan_root}")
foreach(folder vulkan vk_video)
  file(CREATE_LINK "${Vulkan_INCLUDE_DIR}/${folder}" "${vulkan_root}/${folder}" SYMBOLIC)
endforeach()
add_library(vulkan_headers INTERFACE)
target_include_directories(vulkan_headers SYSTEM INTERFACE "${vulkan_root}")
