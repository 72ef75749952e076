find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests spend their time in the product, so they compile without optimisation.
add_compile_options(-O0)
# In a unity build GCC takes each file for a header, and warns of fixtures in unnamed namespaces.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

function(srtctl_test_settings target)
  target_link_libraries(${target} PRIVATE srtctl_settings GTest::gmock)
endfunction()

add_library(tests_support OBJECT)
srtctl_add_folder_sources(tests_support support)
srtctl_test_settings(tests_support)
target_precompile_headers(tests_support PRIVATE ${SRTCTL_PRECOMPILED_HEADERS} <gmock/gmock.h>)

# Each folder that has a *_test.cpp is one program, test_FOLDER. Other programs come from a folder's CMakeLists.txt.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} LIST_DIRECTORIES true *)
foreach(folder IN LISTS folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
  file(GLOB tests CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT tests)
    continue()
  endif()
  add_executable(test_${folder})
  srtctl_add_folder_sources(test_${folder} ${folder})
  srtctl_test_settings(test_${folder})
  target_link_libraries(test_${folder} PRIVATE tests_support srtctl_core)
  target_precompile_headers(test_${folder} REUSE_FROM tests_support)
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(test_${folder} srtctl)
  gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS ${folder} TIMEOUT 300)
endforeach()

# Tests read the checkout's path from this file. Compiling it in would keep checkouts from sharing ccache's objects.
file(CONFIGURE OUTPUT source_root CONTENT ${PROJECT_SOURCE_DIR})
