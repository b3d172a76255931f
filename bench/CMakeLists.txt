find_package(benchmark CONFIG REQUIRED)

file(GLOB files CONFIGURE_DEPENDS *.cc)
add_executable(foothold_bench ${files})
target_link_libraries(foothold_bench PRIVATE benchmark::benchmark_main foothold_motion foothold_nav foothold_physics)
foothold_use_precompiled_header(foothold_bench standard)

# One iteration of each, so that they keep working.
add_test(NAME Benchmarks.RunOnce COMMAND foothold_bench --benchmark_dry_run)
