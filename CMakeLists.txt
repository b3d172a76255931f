cmake_minimum_required(VERSION 4.4)
project(foothold VERSION 0.1.0 LANGUAGES CXX)

option(FOOTHOLD_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)
option(FOOTHOLD_COVERAGE "Count the lines of runtime/ that run" OFF)

include(cmake/compiler.cmake)
include(cmake/precompiled_headers.cmake)
include(cmake/bundles.cmake)
include(cmake/modules.cmake)
include(cmake/embed.cmake)

add_subdirectory(runtime)

include(cmake/dependencies.cmake)
add_subdirectory(scenarios)
add_subdirectory(reports)
add_subdirectory(sim)

enable_testing()
add_subdirectory(tests)
add_subdirectory(bench)
add_subdirectory(fuzz)
