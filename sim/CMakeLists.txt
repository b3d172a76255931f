foothold_module(sim/physics PCH standard USES geometry LIBRARIES mujoco::mujoco)

foothold_module(sim/oracle PCH standard USES nav)
foothold_module(sim/engine PCH protobuf USES nav_world oracle physics scenarios reports)
foothold_module(sim/audit PCH protobuf USES engine)
foothold_module(sim/experiment PCH protobuf USES audit LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
foothold_module(sim/inspect PCH protobuf USES engine)
foothold_module(sim/replay PCH protobuf USES experiment inspect LIBRARIES absl::crc32c absl::strings)
foothold_module(sim/soak PCH protobuf USES experiment LIBRARIES absl::strings)
foothold_module(sim/sweep PCH protobuf USES replay LIBRARIES absl::crc32c absl::strings)
foothold_module(sim/nightly PCH protobuf USES soak sweep)
foothold_module(sim/plugins PCH protobuf USES soak LIBRARIES ${CMAKE_DL_LIBS})
foothold_module(sim/cli PCH protobuf USES nightly plugins replay soak sweep LIBRARIES CLI11::CLI11 absl::strings)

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

foothold_digest(program_digest ProgramSourceDigest
  runtime/*.cc runtime/*.h scenarios/*.cc scenarios/*.h scenarios/*.proto sim/*.cc sim/*.h cmake/compiler.cmake)
target_link_libraries(foothold_replay PRIVATE program_digest)

add_executable(foothold main.cc)
target_link_libraries(foothold PRIVATE foothold_cli)
set_target_properties(foothold PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")

if(FOOTHOLD_PYTHON)
  add_subdirectory(python)
endif()
