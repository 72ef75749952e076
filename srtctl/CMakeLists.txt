add_library(srtctl_settings INTERFACE)
target_include_directories(srtctl_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(srtctl_settings INTERFACE srtctl_dependencies)
# Designated initializers leave members out on purpose.
target_compile_options(srtctl_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

add_compile_options(-Wshadow -Wconversion -Wno-sign-conversion -ffunction-sections -fdata-sections)
# GCC 12 reports overlapping copies and uninitialised reads inside std::string and std::optional that are not there.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
# A figure worked out on an Arm node must equal, to the last bit, the one worked out again on an x86 login node.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_options(-ffp-contract=off -fsigned-char)
endif()
# The source is kept free of GCC 12's warnings. What a later release adds must not stop a user's build.
if(SRTCTL_WERROR AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13))
  add_compile_options(-Werror)
endif()

# Jobs preload this library into programs of any image, so it depends on no other library and on no sanitizer.
add_library(socket_guard MODULE socket_guard.cpp)
set_target_properties(socket_guard PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} CXX_VISIBILITY_PRESET default)
target_compile_options(socket_guard PRIVATE
  -Wall -Wextra -O1 -fno-exceptions -fno-sanitize=all -fno-stack-protector -U_FORTIFY_SOURCE)
target_link_options(socket_guard PRIVATE -nostdlib -fno-sanitize=all -s -Wl,-z,norelro)

# Files that jobs need at run time are built into the program.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/launchers/container/* ${PROJECT_SOURCE_DIR}/recipes/counters/*
  ${PROJECT_SOURCE_DIR}/recipes/examples/*.yaml ${PROJECT_SOURCE_DIR}/recipes/quickstart.yaml
  ${PROJECT_SOURCE_DIR}/srtctl/*.html ${PROJECT_SOURCE_DIR}/srtctl/*.css ${PROJECT_SOURCE_DIR}/srtctl/*.js
  ${PROJECT_SOURCE_DIR}/srtctl/*.yaml ${PROJECT_SOURCE_DIR}/srtctl/*.ptx)
list(FILTER embedded EXCLUDE REGEX "__pycache__")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
list(APPEND embedded ${CMAKE_CURRENT_BINARY_DIR}/socket_guard.so)
list(APPEND embedded_paths socket_guard)
find_file(SRTCTL_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3, for reports")
if(SRTCTL_CHART_JS)
  list(APPEND embedded ${SRTCTL_CHART_JS})
  list(APPEND embedded_paths ${SRTCTL_CHART_JS})
else()
  message(WARNING "Without Chart.js, reports have tables but no charts")
endif()
add_custom_command(OUTPUT embedded_files.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${embedded_paths} cmake/Embed.cmake VERBATIM)
add_custom_target(srtctl_commit BYPRODUCTS commit.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=commit.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/Commit.cmake VERBATIM)

add_library(srtctl_core STATIC ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
target_link_libraries(srtctl_core PUBLIC srtctl_settings)

add_executable(srtctl $<TARGET_OBJECTS:srtctl_main>)
target_link_libraries(srtctl PRIVATE srtctl_core)
if(SRTCTL_STATIC)
  target_sources(srtctl PRIVATE old_glibc.cpp)
endif()

# The busy folders loop over whole inputs, requests and samples. The others mostly wait for Slurm and the disk, and -O1
# compiles them a quarter faster. Each level needs precompiled headers of its own, which these two targets make.
set(busy_folders base bench compile matrix net power recipe yaml)
set(quick_to_compile $<$<CONFIG:Release>:-O1>)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(srtctl_busy OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(srtctl_main OBJECT main.cpp)
target_compile_options(srtctl_main PRIVATE ${quick_to_compile})
foreach(target IN ITEMS srtctl_busy srtctl_main)
  target_link_libraries(${target} PRIVATE srtctl_settings)
  target_precompile_headers(${target} PRIVATE ${SRTCTL_PRECOMPILED_HEADERS})
endforeach()

srtctl_source_folders(folders)
foreach(folder IN LISTS folders)
  add_library(srtctl_${folder} OBJECT)
  srtctl_add_folder_sources(srtctl_${folder} ${folder})
  target_link_libraries(srtctl_${folder} PRIVATE srtctl_settings)
  if(folder IN_LIST busy_folders)
    target_precompile_headers(srtctl_${folder} REUSE_FROM srtctl_busy)
  else()
    target_compile_options(srtctl_${folder} PRIVATE ${quick_to_compile})
    target_precompile_headers(srtctl_${folder} REUSE_FROM srtctl_main)
  endif()
  # Commands register themselves, so nothing refers to them and an archive would drop them.
  if(folder STREQUAL cli)
    target_sources(srtctl PRIVATE $<TARGET_OBJECTS:srtctl_cli>)
  else()
    target_sources(srtctl_core PRIVATE $<TARGET_OBJECTS:srtctl_${folder}>)
  endif()
endforeach()

target_sources(srtctl_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
target_include_directories(srtctl_base PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(srtctl_base PRIVATE SRTCTL_VERSION="${PROJECT_VERSION}")
target_include_directories(srtctl_net SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
