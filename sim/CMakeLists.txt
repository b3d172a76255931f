foothold_module(sim/physics PCH standard USES geometry LIBRARIES mujoco::mujoco)

foothold_module(sim/oracle PCH standard USES nav)
foothold_module(sim/engine PCH protobuf USES agent oracle physics scenarios reports)
foothold_module(sim/audit PCH protobuf USES engine)
foothold_module(sim/experiment PCH protobuf USES audit LIBRARIES Threads::Threads)
foothold_module(sim/replay PCH protobuf USES experiment LIBRARIES absl::crc32c absl::strings)
foothold_module(sim/soak PCH protobuf USES experiment LIBRARIES absl::strings)
foothold_module(sim/sweep PCH protobuf USES replay LIBRARIES absl::crc32c absl::strings)
foothold_module(sim/nightly PCH protobuf USES soak sweep)
foothold_module(sim/cli PCH protobuf USES nightly replay soak sweep LIBRARIES CLI11::CLI11 absl::strings)

set(stamp ${CMAKE_CURRENT_BINARY_DIR}/experiment/build_stamp.h)
add_custom_target(build_stamp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${stamp} -DVERSION=${PROJECT_VERSION}
          "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DPLATFORM=${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR}"
          -P ${PROJECT_SOURCE_DIR}/cmake/build_stamp.cmake
  BYPRODUCTS ${stamp}
  COMMENT "Reading the commit"
  VERBATIM)
add_dependencies(foothold_experiment build_stamp)

file(GLOB_RECURSE digested CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ../runtime/*.cc ../runtime/*.h ../scenarios/*.cc ../scenarios/*.h ../scenarios/*.proto *.cc *.h)
list(APPEND digested cmake/compiler.cmake)
list(JOIN digested "\n" lines)
set(listing ${CMAKE_CURRENT_BINARY_DIR}/digested_sources.txt)
file(CONFIGURE OUTPUT ${listing} CONTENT "${lines}\n" @ONLY)
list(TRANSFORM digested PREPEND ${PROJECT_SOURCE_DIR}/)
set(digester ${PROJECT_SOURCE_DIR}/cmake/source_digest.cmake)
add_custom_command(OUTPUT source_digest.cc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=${listing} -DOUTPUT=source_digest.cc
          -P ${digester}
  DEPENDS ${digested} ${listing} ${digester}
  COMMENT "Digesting the sources"
  VERBATIM)
add_library(source_digest STATIC source_digest.cc)
target_link_libraries(foothold_replay PRIVATE source_digest)

add_executable(foothold main.cc)
target_link_libraries(foothold PRIVATE foothold_cli)
