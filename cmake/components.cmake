# Every code folder has the same shape: a library, tools/NAME.cpp for each program, and tests/.

# xcc_component(NAME [USES library...] [TESTS_USE library...])
function(xcc_component name)
  cmake_parse_arguments(ARG "" "" "USES;TESTS_USE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "^(tests|tools|libfuzzer|example-pass)/")
  if(sources)
    add_library(${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} ${scope} XCC_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} ${scope} ${ARG_USES})

  file(GLOB tools CONFIGURE_DEPENDS tools/*.cpp)
  foreach(tool IN LISTS tools)
    cmake_path(GET tool STEM program)
    add_executable(${program} ${tool})
    target_link_libraries(${program} PRIVATE ${name})
    xcc_install_tool(${program})
  endforeach()

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS tests/*.cpp)
  if(tests)
    add_executable(${name}-tests ${tests})
    set_target_properties(${name}-tests PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_libraries(${name}-tests PRIVATE ${name} ${ARG_TESTS_USE} GTest::gtest_main rapidcheck)
    # Tests run from the source root, and find the tools in $XCC_BIN.
    add_test(NAME ${name} COMMAND ${name}-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "XCC_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};RC_PARAMS=seed=6502")
  endif()
endfunction()

function(xcc_install_tool program)
  install(TARGETS ${program} EXPORT xcc DESTINATION bin)
  install(CODE "include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manual.cmake]])
    xcc_install_manual([[$<TARGET_FILE:${program}>]] [[${PROJECT_BINARY_DIR}]] ${program})")
endfunction()

# xcc_loads_passes(PROGRAM...): a loaded pass can call any of the compiler, even what they do not.
function(xcc_loads_passes)
  foreach(program IN LISTS ARGN)
    target_link_options(${program} PRIVATE LINKER:--export-dynamic)
    set_property(TARGET ${program} PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,compiler,semantics)
  endforeach()
endfunction()

# Builds the runtime and the targets that lie in FOLDER into TARGET.
function(xcc_embed target folder)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/runtime/* ${folder}/targets/*)
  list(TRANSFORM shipped PREPEND ${folder}/ OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${folder} "-DFILES=${shipped}" -DOUTPUT=embedded.cpp -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE embedded.cpp)
endfunction()
