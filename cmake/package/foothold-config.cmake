# find_package(foothold) gives the target foothold::runtime, and the function below.
include(${CMAKE_CURRENT_LIST_DIR}/foothold-targets.cmake)

# foothold_add_plugin(NAME FILE...) builds NAME.so, for `foothold --plugin`.
function(foothold_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE foothold::runtime)
  set_target_properties(${name} PROPERTIES PREFIX "")
  # People publish a strategy's timings, and CMake does not optimise unless it is told to.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
