# The program through which libFuzzer runs the targets. tests/fuzz/run builds it, with Clang.
file(GLOB targets CONFIGURE_DEPENDS targets/*.cpp)
add_executable(fuzzer EXCLUDE_FROM_ALL ${targets} libfuzzer.cpp)
target_link_libraries(fuzzer PRIVATE srtctl_core)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
