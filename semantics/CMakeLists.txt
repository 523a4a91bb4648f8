xcc_component(semantics USES fmt::fmt TESTS_USE nlohmann_json::nlohmann_json)
target_link_libraries(semantics PRIVATE nlohmann_json::nlohmann_json)
