# Installs the man page of TOOL, which it makes from the tool's --help, by way of the file PAGE.
function(xcc_install_manual tool page)
  find_program(HELP2MAN help2man REQUIRED)
  execute_process(COMMAND ${tool} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "--help-all" flag "${help}")
  if(NOT flag)
    set(flag --help)
  endif()
  string(REGEX REPLACE "\\.?\n.*" "" summary "${help}")
  execute_process(COMMAND ${HELP2MAN} --no-info "--name=${summary}" --help-option=${flag}
                          --include=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manual.h2m --output=${page} ${tool}
                  COMMAND_ERROR_IS_FATAL ANY)
  file(INSTALL ${page} DESTINATION ${CMAKE_INSTALL_PREFIX}/share/man/man1)
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
