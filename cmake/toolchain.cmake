# Builds a CMake project for the 6502 with the xcc that is installed beside this file.
#   cmake -B build --toolchain PREFIX/share/xcc/toolchain.cmake [-DXCC_TARGET=c64]
set(XCC_TARGET atari CACHE STRING "The machine: atari, c64, nes or rom")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES XCC_TARGET)

cmake_path(SET xcc_tools NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../bin)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR 6502)
set(CMAKE_CROSSCOMPILING_EMULATOR ${xcc_tools}/xcc-sim-6502)
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/toolchain-rules.cmake)

# CMake's own probes look for strings in machine code, which xcc's objects do not hold.
foreach(language C ASM)
  set(CMAKE_${language}_COMPILER ${xcc_tools}/xcc)
  set(CMAKE_${language}_COMPILER_ID xcc)
  set(CMAKE_${language}_COMPILER_ID_RUN TRUE)
  set(CMAKE_${language}_COMPILER_FORCED TRUE)
endforeach()
set(CMAKE_C_SIZEOF_DATA_PTR 2)
set(CMAKE_C_BYTE_ORDER LITTLE_ENDIAN)

# The host's libraries and headers are of no use to a 6502.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_LIST_DIR})
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
