add_executable(timed_server timed_server.cpp)
target_compile_options(timed_server PRIVATE -O2)
target_link_libraries(timed_server PRIVATE srtctl_core)
