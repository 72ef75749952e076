# What `cmake --install` installs, and the .deb and the tarball that `cpack` makes of it.

include(GNUInstallDirs)

install(TARGETS srtctl)
install(DIRECTORY recipes schemas launchers/clusters DESTINATION ${CMAKE_INSTALL_DATADIR}/srtctl)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES changelog/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/changelog)

if(NOT CMAKE_CROSSCOMPILING)
  install(CODE "set(PROGRAM [[$<TARGET_FILE:srtctl>]])
    set(DATADIR [[${CMAKE_INSTALL_DATADIR}]])
    set(MANDIR [[${CMAKE_INSTALL_MANDIR}]])")
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/InstallHelp.cmake)
endif()

# The notices of the libraries that are built into the program, from their Debian packages.
set(built_in libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libcli11-dev libexpected-dev libfmt-dev
  libspdlog-dev)
if(SRTCTL_CHART_JS)
  list(APPEND built_in libjs-chart.js)
endif()
if(SRTCTL_STATIC)
  list(APPEND built_in libarchive-dev libssl-dev libstdc++6 libyaml-cpp-dev libzstd-dev)
endif()
if(SRTCTL_PORTABLE)
  list(APPEND built_in libcurl4-openssl-dev)
endif()
set(notices ${CMAKE_INSTALL_DOCDIR}/third-party)
foreach(package IN LISTS built_in)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${notices} RENAME ${package}.txt OPTIONAL)
endforeach()
# The notices only name these.
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3 DESTINATION ${notices} OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME srtctl-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The srtctl project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION "srtctl compiles a YAML recipe into a Slurm job, runs it, measures throughput,
latency and power, and gathers every host's files into one bundle.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded with dlopen, where dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libcurl4)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS slurm-client)
include(CPack)
