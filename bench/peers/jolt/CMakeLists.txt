# jolt_peer implements bench/peers/jolt.h. Without Jolt it only says why a benchmark is skipped.
set(FOOTHOLD_JOLT "" CACHE PATH "The environment that holds Jolt")

add_library(jolt_peer STATIC loader.cc)
target_link_libraries(jolt_peer PUBLIC foothold_motion PRIVATE ${CMAKE_DL_LIBS})
foothold_use_precompiled_header(jolt_peer standard)

set(library "")
if(FOOTHOLD_JOLT)
  file(GLOB library CONFIGURE_DEPENDS ${FOOTHOLD_JOLT}/lib/libJolt.so)
endif()
target_compile_definitions(jolt_peer PRIVATE FOOTHOLD_HAS_JOLT=$<BOOL:${library}>)
if(NOT library)
  return()
endif()

# The definitions that Jolt's CMake package exports do not match its library, so these stand in.
add_library(jolt_plugin MODULE plugin.cc)
target_include_directories(jolt_plugin PRIVATE ${PROJECT_SOURCE_DIR} ${FOOTHOLD_PUBLIC})
target_include_directories(jolt_plugin SYSTEM PRIVATE ${FOOTHOLD_JOLT}/include)
target_compile_definitions(jolt_plugin PRIVATE
  JPH_SHARED_LIBRARY JPH_NO_DEBUG JPH_OBJECT_STREAM JPH_CROSS_PLATFORM_DETERMINISTIC JPH_USE_AVX2
  JPH_USE_AVX JPH_USE_SSE4_1 JPH_USE_SSE4_2 JPH_USE_LZCNT JPH_USE_TZCNT JPH_USE_F16C)
target_compile_options(jolt_plugin PRIVATE -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -fno-rtti)
target_link_libraries(jolt_plugin PRIVATE ${library})
set_target_properties(jolt_plugin PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
add_dependencies(jolt_peer jolt_plugin)
