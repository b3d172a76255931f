set(headers ${FOOTHOLD_STANDARD_HEADERS})
list(REMOVE_ITEM headers <format>)
foothold_precompiled_header(runtime HEADERS ${headers})

if(FOOTHOLD_COVERAGE)
  add_compile_options(-fprofile-instr-generate -fcoverage-mapping)
endif()

foothold_module(runtime/core PCH runtime)
foothold_module(runtime/geometry PCH runtime USES core)
foothold_module(runtime/motion PCH runtime USES geometry)

foothold_module(runtime/nav PCH runtime USES motion)
foothold_module(runtime/climbing PCH runtime EXCEPT codec USES motion)
foothold_module(runtime/links PCH runtime USES nav climbing)
foothold_digest(runtime_digest RuntimeDigest runtime/*.cc runtime/*.h)
foothold_module(runtime/nav_world PCH runtime USES links LIBRARIES runtime_digest)

# The one part with a library, which is header-only and private. A game without it can still build
# its definitions in C++.
find_package(nlohmann_json CONFIG QUIET)
if(nlohmann_json_FOUND)
  foothold_module(runtime/climbing/codec PCH runtime USES climbing)
  target_link_libraries(foothold_codec PRIVATE nlohmann_json::nlohmann_json)
endif()

# All of them in one library, with the headers of public/. Programs outside the project link this.
add_library(foothold_runtime STATIC $<TARGET_OBJECTS:runtime_digest>)
add_library(foothold::runtime ALIAS foothold_runtime)
foreach(module core geometry motion nav climbing links nav_world codec)
  if(TARGET foothold_${module})
    target_sources(foothold_runtime PRIVATE $<TARGET_OBJECTS:foothold_${module}>)
  endif()
endforeach()
set_target_properties(foothold_runtime PROPERTIES
  EXPORT_NAME runtime OUTPUT_NAME foothold LINKER_LANGUAGE CXX)
target_include_directories(foothold_runtime INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${CMAKE_CURRENT_SOURCE_DIR}/public>")
target_compile_features(foothold_runtime INTERFACE cxx_std_20)
target_compile_options(foothold_runtime INTERFACE -ffp-contract=off)

if(FOOTHOLD_COVERAGE)
  target_link_options(foothold_core INTERFACE -fprofile-instr-generate)
  target_link_options(foothold_runtime INTERFACE -fprofile-instr-generate)
endif()
