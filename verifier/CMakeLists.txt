xcc_component(verifier USES semantics PkgConfig::md PkgConfig::z3 TESTS_USE nlohmann_json::nlohmann_json)
