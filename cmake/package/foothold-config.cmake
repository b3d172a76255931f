# find_package(foothold) gives the target foothold::runtime, and the function below.
include(${CMAKE_CURRENT_LIST_DIR}/foothold-targets.cmake)

# The runtime needs a standard library as new as the one that it was built with, which lies beside
# it. An older compiler's own would lack symbols.
get_filename_component(foothold_standard_library ${CMAKE_CURRENT_LIST_DIR}/../../libstdc++.so.6 ABSOLUTE)
if(EXISTS ${foothold_standard_library})
  set_property(TARGET foothold::runtime PROPERTY INTERFACE_LINK_LIBRARIES ${foothold_standard_library})
endif()
unset(foothold_standard_library)

# foothold_add_plugin(NAME FILE...) builds NAME.so, for `foothold --plugin`.
function(foothold_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE foothold::runtime)
  set_target_properties(${name} PROPERTIES PREFIX "")
  # People publish a strategy's timings, and CMake does not optimise unless it is told to.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
