foothold_precompiled_header(runtime HEADERS ${FOOTHOLD_STANDARD_HEADERS})

if(FOOTHOLD_COVERAGE)
  add_compile_options(-fprofile-instr-generate -fcoverage-mapping)
endif()

foothold_module(runtime/core PCH runtime)
foothold_module(runtime/geometry PCH runtime USES core)
foothold_module(runtime/motion PCH runtime USES geometry)

foothold_module(runtime/nav PCH runtime USES motion)
foothold_module(runtime/climbing PCH runtime EXCEPT codec USES motion)
foothold_module(runtime/agent PCH runtime USES nav climbing)

# The one part with a library, which is header-only and private. A game without it can still build
# its definitions in C++.
find_package(nlohmann_json CONFIG QUIET)
if(nlohmann_json_FOUND)
  foothold_module(runtime/climbing/codec PCH runtime USES climbing)
  target_link_libraries(foothold_codec PRIVATE nlohmann_json::nlohmann_json)
endif()

if(FOOTHOLD_COVERAGE)
  target_link_options(foothold_core INTERFACE -fprofile-instr-generate)
endif()
