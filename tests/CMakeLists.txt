find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
include(GoogleTest)

set(frameworks GTest::gmock rapidcheck rapidcheck_gtest protobuf::libprotobuf)
foothold_precompiled_header(test
  HEADERS ${FOOTHOLD_STANDARD_HEADERS} <filesystem> <map> <gmock/gmock.h> <gtest/gtest.h>
          <rapidcheck.h> <rapidcheck/gtest.h> ${FOOTHOLD_PROTOBUF_HEADERS}
  LIBRARIES ${frameworks})

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(test_support OBJECT ${support})
target_link_libraries(test_support PUBLIC foothold_core ${frameworks})
foothold_use_precompiled_header(test_support test)

# Builds every .cc below tests/FOLDER as <the folder's last name>_test, linked with that module and
# with any others that are named. Tests run in the project's root.
function(foothold_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cc)
  list(TRANSFORM ARGN PREPEND foothold_)
  foothold_bundle(bundles ${files})
  add_executable(${name}_test ${bundles})
  target_link_libraries(${name}_test PRIVATE test_support foothold_${name} ${ARGN})
  foothold_use_precompiled_header(${name}_test test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
foothold_tests(runtime/core)
foothold_tests(runtime/geometry)
foothold_tests(runtime/motion)
foothold_tests(runtime/nav)
foothold_tests(runtime/climbing codec)
foothold_tests(runtime/agent)
foothold_tests(scenarios)
foothold_tests(reports)
add_test(NAME DevScripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dev_test.sh ${CMAKE_COMMAND})
foothold_tests(sim/physics)
foothold_tests(sim/engine)
foothold_tests(sim/oracle)
target_sources(oracle_test PRIVATE runtime/nav/test_links.cc runtime/nav/test_maps.cc)
foothold_tests(sim/cli)
# Scenario files are listed before any test runs, wherever the program was started.
target_compile_definitions(cli_test PRIVATE FOOTHOLD_ROOT="${PROJECT_SOURCE_DIR}")
foothold_tests(sim/replay)
target_compile_definitions(replay_test PRIVATE FOOTHOLD_PROGRAM="$<TARGET_FILE:foothold>")
add_dependencies(replay_test foothold)
