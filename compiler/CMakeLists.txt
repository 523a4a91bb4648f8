xcc_component(compiler
  USES semantics verifier Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json
       tomlplusplus::tomlplusplus PkgConfig::md Threads::Threads
  TESTS_USE sim)

file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} runtime/* targets/*)
add_custom_command(
  OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${shipped}"
          -DOUTPUT=embedded.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${shipped} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
target_sources(compiler PRIVATE embedded.cpp)
