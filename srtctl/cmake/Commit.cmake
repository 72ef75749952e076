# Script: writes OUTPUT, a source file that defines the commit of ROOT. It is left untouched while that stays the same.

execute_process(COMMAND git -C ${ROOT} rev-parse HEAD
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE failed)
if(failed OR NOT EXISTS ${ROOT}/.git)
  set(commit "")
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "extern const char kSrtctlCommit[] = \"${commit}\";\n")
