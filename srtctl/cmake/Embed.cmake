# Script: writes OUTPUT, a table of FILES (paths below ROOT) for base/embedded.cpp.

set(table "")
foreach(name IN LISTS FILES)
  file(READ ${ROOT}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND table "{\"${name}\"sv, \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}")
