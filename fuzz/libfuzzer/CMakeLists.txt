# The parsers alone, with libFuzzer and the sanitisers. It needs Clang; `./dev fuzz-parsers` uses it.
cmake_minimum_required(VERSION 3.25)
project(xcc-parsers LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/cmake/components.cmake)

find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
     ${root}/semantics/*.cpp ${root}/compiler/frontend/*.cpp ${root}/compiler/objects/*.cpp
     ${root}/compiler/support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/semantics/tests/|/ir/(interpreter|object_memory)")
add_executable(fuzz-parsers parsers.cpp ${sources} ${root}/compiler/link/target.cpp)
xcc_embed(fuzz-parsers ${root}/compiler)

set(sanitise -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz-parsers PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitise})
target_precompile_headers(fuzz-parsers PRIVATE <algorithm> <deque> <fmt/core.h> <functional> <map>
                          <memory> <optional> <set> <span> <string> <vector>)
target_include_directories(fuzz-parsers PRIVATE ${root})
target_link_libraries(fuzz-parsers PRIVATE ${sanitise} fmt::fmt tomlplusplus::tomlplusplus md)
