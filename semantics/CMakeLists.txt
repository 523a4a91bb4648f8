xcc_component(semantics USES fmt::fmt TESTS_USE nlohmann_json::nlohmann_json)
