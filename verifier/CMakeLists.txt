xcc_component(verifier USES semantics PkgConfig::z3)
