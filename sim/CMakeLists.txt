xcc_component(sim USES semantics CLI11::CLI11)
