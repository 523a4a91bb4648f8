# find_package(xcc) gives xcc::pass, for a MODULE library of passes, and each tool, as xcc::xcc-opt.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include(${CMAKE_CURRENT_LIST_DIR}/xcc-targets.cmake)
