find_library(LIBEDIT edit REQUIRED)
xcc_component(sim USES semantics CLI11::CLI11)
target_link_libraries(xcc-sim-6502 PRIVATE ${LIBEDIT})
