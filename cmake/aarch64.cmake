# Builds for aarch64 on another Debian machine. scripts/test-aarch64 unpacks the target's libraries
# into the folder below.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET aarch64_root NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build/aarch64-root")
set(CMAKE_PREFIX_PATH "${aarch64_root}/usr")
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-Wl,-rpath-link,${aarch64_root}/usr/lib/aarch64-linux-gnu:${aarch64_root}/lib/aarch64-linux-gnu")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${aarch64_root}")
