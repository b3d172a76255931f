foothold_module(sim/physics PCH standard USES geometry LIBRARIES mujoco::mujoco)

foothold_module(sim/oracle PCH standard USES nav)
foothold_module(sim/engine PCH protobuf USES oracle physics scenarios reports)
foothold_module(sim/experiment PCH protobuf USES engine LIBRARIES Threads::Threads)
foothold_module(sim/cli PCH protobuf USES experiment LIBRARIES CLI11::CLI11 absl::strings)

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

add_executable(foothold main.cc)
target_link_libraries(foothold PRIVATE foothold_cli)
