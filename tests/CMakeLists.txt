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

add_library(counted_heap OBJECT support/heap/allocations.cc)
target_include_directories(counted_heap PUBLIC ${PROJECT_SOURCE_DIR})

add_library(test_browser STATIC support/browser/browser.cc)
target_link_libraries(test_browser PUBLIC foothold_core nlohmann_json::nlohmann_json ${frameworks})
foothold_use_precompiled_header(test_browser test)
add_executable(browser_test support/browser/browser_test.cc)
target_link_libraries(browser_test PRIVATE test_support test_browser)
foothold_use_precompiled_header(browser_test test)
gtest_discover_tests(browser_test DISCOVERY_MODE PRE_TEST)

# Builds every .cc below tests/FOLDER as <the folder's last name>_test, linked with that module and
# with any others that are named. Tests run in the project's root, and have FOLDER as their label.
function(foothold_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cc)
  list(TRANSFORM ARGN PREPEND foothold_)
  foothold_bundle(bundles ${files})
  add_executable(${name}_test ${bundles})
  target_link_libraries(${name}_test PRIVATE test_support counted_heap foothold_${name} ${ARGN})
  foothold_use_precompiled_header(${name}_test test)
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES LABELS ${folder})
endfunction()
foothold_tests(runtime/core)
target_sources(core_test PRIVATE support/heap/allocations_test.cc)
foothold_tests(runtime/geometry)
foothold_tests(runtime/motion)
foothold_tests(runtime/nav)
foothold_tests(runtime/climbing codec)
foothold_tests(runtime/links)
foothold_tests(runtime/nav_world)
foothold_tests(scenarios)
foothold_tests(reports)
target_link_libraries(reports_test PRIVATE test_browser)
add_test(NAME DevScripts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dev_test.sh ${CMAKE_COMMAND})
foothold_tests(sim/physics)
foothold_tests(sim/engine)
target_sources(engine_test PRIVATE runtime/nav/search/proving_ground.cc runtime/nav/test_links.cc
                                   runtime/nav/test_maps.cc)
target_link_libraries(engine_test PRIVATE peer_detour)
foothold_tests(sim/oracle)
target_sources(oracle_test PRIVATE runtime/nav/map/random_world.cc runtime/nav/test_links.cc
                                   runtime/nav/test_maps.cc)
foothold_tests(sim/audit)
target_sources(audit_test PRIVATE sim/engine/run_text.cc)
foothold_tests(sim/nightly cli)
target_link_libraries(nightly_test PRIVATE test_browser)
foothold_tests(sim/soak cli)
target_sources(soak_test PRIVATE sim/engine/run_text.cc)
foothold_tests(sim/cli)
# Scenario files are listed before any test runs, wherever the program was started.
target_compile_definitions(cli_test PRIVATE FOOTHOLD_ROOT="${PROJECT_SOURCE_DIR}")
foothold_tests(sim/sweep)
target_compile_definitions(sweep_test PRIVATE FOOTHOLD_PROGRAM="$<TARGET_FILE:foothold>")
add_dependencies(sweep_test foothold)
foothold_tests(sim/inspect cli)
target_link_libraries(inspect_test PRIVATE test_browser assimp::assimp)
foothold_tests(sim/replay)
target_compile_definitions(replay_test PRIVATE FOOTHOLD_PROGRAM="$<TARGET_FILE:foothold>")
add_dependencies(replay_test foothold)
target_link_libraries(replay_test PRIVATE test_browser)

foothold_tests(sim/plugins cli)
target_compile_definitions(plugins_test PRIVATE FOOTHOLD_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/")
foreach(source ../examples/strategy/horizon.cc ../examples/strategy/patient.cc
               plugins/outdated.cc plugins/usurper.cc)
  cmake_path(GET source STEM name)
  add_library(${name} MODULE ${source})
  target_link_libraries(${name} PRIVATE foothold::runtime)
  set_target_properties(${name} PROPERTIES PREFIX "")
  add_dependencies(plugins_test ${name})
endforeach()

# Only so that the linter knows how they are compiled. embedding_test.sh builds and runs them.
file(GLOB examples CONFIGURE_DEPENDS ../examples/embedding/*.cc ../examples/detour/*.cc released/*.cc)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE foothold::runtime)
target_include_directories(examples SYSTEM PRIVATE /usr/include/recastnavigation)
# Sanitizers and coverage would need their flags in the user's build too, and more than a memory cap.
if(NOT CMAKE_CXX_FLAGS_RELEASE MATCHES sanitize AND NOT FOOTHOLD_COVERAGE)
  add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${PROJECT_BINARY_DIR})
  add_test(NAME Inputs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/inputs_test.sh $<TARGET_FILE:foothold>)
endif()

if(FOOTHOLD_PYTHON)
  add_test(NAME Python COMMAND ${FOOTHOLD_PYTHON}/bin/python -B -m pytest -q tests/python
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
