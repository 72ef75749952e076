cmake_minimum_required(VERSION 3.22)
project(srtctl VERSION 0.1.0 DESCRIPTION "Multi-node LLM inference benchmarks on Slurm" LANGUAGES CXX)

option(SRTCTL_STATIC "Link static archives where they exist, and fmt and spdlog as headers" ON)
option(SRTCTL_WERROR "Treat compiler warnings in the product's source as errors" OFF)
option(SRTCTL_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/srtctl/cmake)
include(Dependencies)
include(Folders)

add_subdirectory(srtctl)

if(SRTCTL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
