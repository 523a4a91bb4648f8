# What `cmake --install` and `cpack` give. Every path in it is relative, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(share share/xcc)
set(package lib/cmake/xcc)

# The tools hold the C library and the layouts. These copies are for editors, and to start from.
install(DIRECTORY compiler/runtime/include compiler/targets DESTINATION ${share})
install(DIRECTORY fixtures/bench fixtures/example-pass fixtures/examples DESTINATION ${share}
        PATTERN build EXCLUDE)
install(FILES cmake/toolchain.cmake cmake/toolchain-rules.cmake DESTINATION ${share})

# The manual, with all that it links to.
set(manual share/doc/xcc)
install(FILES CHANGELOG.md README.md DESTINATION ${manual})
install(DIRECTORY docs proofs-notes DESTINATION ${manual})
foreach(folder fixtures/bench fixtures/bench-library)
  install(FILES ${folder}/README.md DESTINATION ${manual}/${folder})
endforeach()

# The headers that a loaded pass can use. It is refused unless it was built with the very same.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     compiler/analysis/*.h compiler/machine/*.h compiler/passes/*.h compiler/passes/*/*.h
     compiler/support/bit_set.h compiler/link/target.h
     compiler/pipeline/options.h compiler/pipeline/pass*.h
     semantics/cpu/*.h semantics/domain/*.h semantics/image/*.h semantics/ir/*.h semantics/mir/*.h
     semantics/support/*.h semantics/witness/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(digest "")
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/xcc/${folder})
  file(SHA256 ${PROJECT_SOURCE_DIR}/${header} own)
  string(SHA256 digest "${digest}${own}")
endforeach()
string(SUBSTRING ${digest} 0 12 digest)
set(interface "XCC_INTERFACE=\"${PROJECT_VERSION}+${digest}\"")
set_property(SOURCE compiler/pipeline/order/loading.cpp TARGET_DIRECTORY compiler
             PROPERTY COMPILE_DEFINITIONS ${interface})

# There is nothing to link with: the tool that loads a pass supplies the code.
add_library(pass INTERFACE)
target_compile_definitions(pass INTERFACE ${interface})
target_compile_features(pass INTERFACE cxx_std_20)
target_link_libraries(pass INTERFACE fmt::fmt)
install(TARGETS pass EXPORT xcc INCLUDES DESTINATION include/xcc)
install(EXPORT xcc NAMESPACE xcc:: DESTINATION ${package} FILE xcc-targets.cmake)
write_basic_package_version_file(xcc-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/xcc-config.cmake ${PROJECT_BINARY_DIR}/xcc-config-version.cmake
        DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The xcc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "optimising C compiler for the 6502 that proves its own work")
set(CPACK_PACKAGE_DESCRIPTION "It comes with a simulator, a fuzzer and a bench for new passes.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, csmith")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "avr-libc, cmake, cvise, g++, gcc-avr, graphviz, libfmt-dev, simavr")
include(CPack)
