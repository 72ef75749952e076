# Script: writes OUTPUT, a table of FILES for base/embedded.cpp. A file is named by its path below ROOT; one from
# elsewhere is `packaged/NAME`.

set(table "")
foreach(name IN LISTS FILES)
  cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${ROOT} OUTPUT_VARIABLE path)
  if(IS_ABSOLUTE ${name})
    cmake_path(GET name FILENAME name)
    set(name packaged/${name})
  endif()
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND table "{\"${name}\"sv, \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}")
