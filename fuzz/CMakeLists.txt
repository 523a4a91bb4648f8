xcc_component(fuzz USES compiler sim Threads::Threads)
