# Every third-party library, as the one target `srtctl_dependencies`, except libcurl, which net/ loads at run time.

find_package(Threads REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CURL REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(tl-expected CONFIG REQUIRED)

add_library(srtctl_dependencies INTERFACE)
target_link_libraries(srtctl_dependencies INTERFACE
  Boost::headers CLI11::CLI11 tl::expected Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(srtctl_dependencies INTERFACE BOOST_PROCESS_USE_STD_FS)

if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost CONFIG REQUIRED COMPONENTS process)
  target_link_libraries(srtctl_dependencies INTERFACE Boost::process)
endif()

# Each comes before those that it calls. Debian 13's libcrypto calls zstd and zlib.
foreach(name IN ITEMS yaml-cpp archive ssl crypto zstd z)
  set(static_name "")
  if(SRTCTL_STATIC)
    set(static_name lib${name}.a)
  endif()
  find_library(SRTCTL_LIBRARY_${name} NAMES ${static_name} ${name} REQUIRED)
  target_link_libraries(srtctl_dependencies INTERFACE ${SRTCTL_LIBRARY_${name}})
endforeach()

if(SRTCTL_STATIC)
  # fmt_library.cpp knows the templates that fmt 9 and 10 leave to their library.
  if(fmt_VERSION VERSION_LESS 11)
    add_library(srtctl_fmt STATIC srtctl/fmt_library.cpp)
    target_include_directories(srtctl_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(srtctl_dependencies INTERFACE srtctl_fmt)
  else()
    target_link_libraries(srtctl_dependencies INTERFACE fmt::fmt-header-only)
  endif()
  # Debian's header-only spdlog asks for the shared fmt.
  set_target_properties(spdlog::spdlog_header_only PROPERTIES INTERFACE_LINK_LIBRARIES "")
  target_link_libraries(srtctl_dependencies INTERFACE spdlog::spdlog_header_only)
  # --gc-sections drops libarchive's other formats, which need libxml2, nettle and more; binutils' default linker wants
  # those libraries even so.
  target_link_options(srtctl_dependencies INTERFACE
    -fuse-ld=gold -static-libstdc++ LINKER:--gc-sections LINKER:--as-needed)
  # Otherwise gold exports parts of our libstdc++, and streams fail in any library that we load and that has its own.
  target_link_options(srtctl_dependencies INTERFACE LINKER:--no-gnu-unique)
else()
  target_link_libraries(srtctl_dependencies INTERFACE fmt::fmt spdlog::spdlog)
endif()
