xcc_component(verifier USES semantics PkgConfig::z3 TESTS_USE nlohmann_json::nlohmann_json)
