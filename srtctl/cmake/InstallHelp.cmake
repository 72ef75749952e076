# Install script: installs the manual page and the shells' completions, as PROGRAM prints them, under MANDIR and DATADIR.

function(srtctl_install_output file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  cmake_path(GET file FILENAME name)
  cmake_path(GET PROGRAM PARENT_PATH scratch)
  string(RANDOM unique)
  set(scratch "${scratch}/help-${unique}")
  execute_process(COMMAND "${PROGRAM}" ${ARGN} OUTPUT_FILE "${scratch}" COMMAND_ERROR_IS_FATAL ANY)
  file(INSTALL "${scratch}" DESTINATION "${folder}" RENAME "${name}")
  file(REMOVE "${scratch}")
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

# Debian's zsh does not read /usr/share/zsh/site-functions.
set(zsh_folder site-functions)
if(EXISTS /etc/debian_version AND CMAKE_INSTALL_PREFIX MATCHES "/usr$")
  set(zsh_folder vendor-completions)
endif()

srtctl_install_output("${MANDIR}/man1/srtctl.1" manual)
srtctl_install_output("${DATADIR}/bash-completion/completions/srtctl" completion bash)
srtctl_install_output("${DATADIR}/zsh/${zsh_folder}/_srtctl" completion zsh)
srtctl_install_output("${DATADIR}/fish/vendor_completions.d/srtctl.fish" completion fish)
