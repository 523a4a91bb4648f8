# Installs the man page NAME, made in FOLDER from what `TOOL [SUBCOMMAND] --help` prints, and a page
# for each subcommand that this lists.
function(xcc_install_manual tool folder name)
  find_program(HELP2MAN help2man REQUIRED)
  execute_process(COMMAND ${tool} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "\\.?\n.*" "" summary "${help}")
  cmake_path(GET tool FILENAME program)
  cmake_path(GET tool PARENT_PATH tools)
  # help2man hands the program's name to a shell, so its path stays out of it.
  execute_process(COMMAND ${HELP2MAN} --no-info "--name=${summary}" "--help-option=${ARGN} --help"
                          --include=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manual.h2m ./${program}
                  WORKING_DIRECTORY ${tools} OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "\\.SH NAME\n[^ ]+" ".SH NAME\n${name}" page "${page}")
  file(WRITE ${folder}/${name}.1 "${page}")
  file(INSTALL ${folder}/${name}.1 DESTINATION ${CMAKE_INSTALL_PREFIX}/share/man/man1)
  # After an install by root, this file would stop the next one by a user.
  file(REMOVE ${folder}/${name}.1)

  string(REGEX MATCH "\nSubcommands:.*" list "${help}")
  string(REGEX MATCHALL "\n  [a-z-]+" subcommands "${list}")
  list(TRANSFORM subcommands STRIP)
  foreach(subcommand IN LISTS subcommands)
    xcc_install_manual(${tool} ${folder} ${name}-${subcommand} ${subcommand})
  endforeach()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
