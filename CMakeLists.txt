cmake_minimum_required(VERSION 3.25)
# GCC 12 wrongly warns of overlap in `"text" + std::string` when it optimises (its bug 105329).
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -Wno-restrict" CACHE STRING "Flags of the default build")
project(xcc VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Designated initialisers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)

find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(md REQUIRED IMPORTED_TARGET libmd)
pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)

enable_testing()
include(cmake/components.cmake)

add_subdirectory(semantics)
add_subdirectory(verifier)
add_subdirectory(sim)
add_subdirectory(compiler)
add_subdirectory(fuzz)
add_subdirectory(fixtures)

include(cmake/install.cmake)
