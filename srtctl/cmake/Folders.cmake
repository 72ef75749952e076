# A target per folder. In a unity build each folder is then one translation unit, which compiles and lints several
# times faster than its files one by one.

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Sets `result` to the folders below the current one that hold C++ source.
function(srtctl_source_folders result)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
  list(FILTER sources INCLUDE REGEX "/")
  list(TRANSFORM sources REPLACE "/.*" "")
  list(REMOVE_DUPLICATES sources)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(srtctl_add_folder_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
endfunction()

set(SRTCTL_PRECOMPILED_HEADERS
  <algorithm> <array> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string> <string_view>
  <ranges> <unordered_map> <variant> <vector> <boost/describe.hpp> <fmt/format.h> <tl/expected.hpp>)
