find_package(benchmark CONFIG REQUIRED)

add_library(bench_support OBJECT support/main.cc support/measure.cc)
target_link_libraries(bench_support PUBLIC benchmark::benchmark foothold_core)

add_executable(foothold_bench)
target_link_libraries(foothold_bench PRIVATE bench_support counted_heap)

# foothold_suite(FOLDER PCH module...)
# Adds the folder's benchmarks to foothold_bench. FOLDER_bench has them alone, and builds sooner.
function(foothold_suite folder pch)
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cc)
  list(TRANSFORM ARGN PREPEND foothold_)
  add_library(${folder}_suite OBJECT ${files})
  target_link_libraries(${folder}_suite PUBLIC benchmark::benchmark ${ARGN})
  foothold_use_precompiled_header(${folder}_suite ${pch})
  target_link_libraries(foothold_bench PRIVATE ${folder}_suite)
  add_executable(${folder}_bench EXCLUDE_FROM_ALL)
  target_link_libraries(${folder}_bench PRIVATE ${folder}_suite bench_support counted_heap)
endfunction()

add_subdirectory(peers/jolt)
foothold_suite(character standard climbing)
target_link_libraries(character_suite PUBLIC jolt_peer)

add_library(bench_maps STATIC maps/public_map.cc)
target_link_libraries(bench_maps PUBLIC benchmark::benchmark foothold_core PRIVATE foothold_scenarios)
target_compile_definitions(bench_maps PRIVATE FOOTHOLD_TINY_QUERIES="${CMAKE_CURRENT_SOURCE_DIR}/maps/tiny.map.scen")
foothold_use_precompiled_header(bench_maps standard)
include(peers/detour.cmake)

foothold_suite(planning standard nav)
target_link_libraries(planning_suite PUBLIC bench_maps peer_detour)

foothold_suite(simulation protobuf cli)
target_link_libraries(simulation_suite PUBLIC bench_maps jolt_peer peer_detour)

# One tiny iteration of each, so that they keep working.
add_test(NAME Benchmarks.RunOnce COMMAND foothold_bench --benchmark_dry_run
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
