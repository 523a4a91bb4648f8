find_package(SQLite3 REQUIRED)
xcc_component(fuzz USES compiler sim SQLite::SQLite3)
xcc_loads_passes(xcc-fuzz)
# A campaign knows by this which build checked its seeds.
target_link_options(xcc-fuzz PRIVATE LINKER:--build-id)

# The text that stands for Csmith's header: ours, then the integer part of its safe_math.h. That
# guards 8- and 16-bit shifts against counts from 32, which is too late for a 16-bit int.
find_file(CSMITH_SAFE_MATH safe_math.h PATH_SUFFIXES csmith csmith-2.3.0 REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS csmith/include/csmith.h ${CSMITH_SAFE_MATH})
file(READ csmith/include/csmith.h header)
file(READ ${CSMITH_SAFE_MATH} safe_math)
string(FIND "${safe_math}" "#ifdef __STDC__" floating_point)
string(SUBSTRING "${safe_math}" 0 ${floating_point} safe_math)
string(REGEX REPLACE "(shift_func_u?int(8|16)_t[^}]*>=) 32" "\\1 16" safe_math "${safe_math}")
file(CONFIGURE OUTPUT csmith_header.inc CONTENT "R\"C(@header@@safe_math@)C\"\n" @ONLY)
target_include_directories(fuzz PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(language c xc)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS generators/${language}.grammar)
  file(READ generators/${language}.grammar grammar)
  file(CONFIGURE OUTPUT ${language}_grammar.inc CONTENT "R\"G(@grammar@)G\"\n" @ONLY)
endforeach()

# libfuzzer/ is a project of its own. This puts its source where the linter finds it.
add_library(libfuzzer-entry OBJECT EXCLUDE_FROM_ALL libfuzzer/parsers.cpp)
target_link_libraries(libfuzzer-entry PRIVATE fuzz)
