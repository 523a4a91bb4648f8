xcc_component(compiler
  USES semantics verifier Boost::headers CLI11::CLI11 nlohmann_json::nlohmann_json
       tomlplusplus::tomlplusplus PkgConfig::md Threads::Threads ${CMAKE_DL_LIBS}
  TESTS_USE sim)
xcc_loads_passes(xcc xcc-opt)
xcc_embed(compiler ${CMAKE_CURRENT_SOURCE_DIR})
