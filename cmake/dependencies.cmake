# The libraries of the harness. The runtime uses none of them, but for JSON in the climbing codec.

include(CheckIncludeFileCXX)
check_include_file_cxx(format FOOTHOLD_HAS_FORMAT)
if(NOT FOOTHOLD_HAS_FORMAT)
  message(FATAL_ERROR "The harness needs <format>, which the standard library of ${CMAKE_CXX_COMPILER} lacks. "
                      "Set CMAKE_CXX_COMPILER to a newer one, such as GCC 13.")
endif()

foreach(package absl assimp CLI11 mujoco nlohmann_json protobuf tinyxml2 utf8proc yaml-cpp)
  find_package(${package} CONFIG REQUIRED)
endforeach()
find_package(Iconv REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)

# Abseil and Protobuf change their layouts when they see a sanitizer, and their prebuilt libraries
# saw none. Every translation unit of the harness begins with this, through its precompiled header.
set(FOOTHOLD_PRELUDE [[
#include <absl/base/config.h>
#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER
]])
set(FOOTHOLD_PROTOBUF_HEADERS
  <google/protobuf/generated_enum_reflection.h> <google/protobuf/map_field.h>
  <google/protobuf/message.h> <google/protobuf/extension_set.h> <google/protobuf/descriptor.pb.h>)

foothold_precompiled_header(standard HEADERS ${FOOTHOLD_STANDARD_HEADERS} <filesystem> <map>)
foothold_precompiled_header(json
  HEADERS ${FOOTHOLD_STANDARD_HEADERS} <filesystem> <map> <nlohmann/json.hpp>
  LIBRARIES nlohmann_json::nlohmann_json)
foothold_precompiled_header(protobuf
  HEADERS ${FOOTHOLD_STANDARD_HEADERS} <filesystem> <map> ${FOOTHOLD_PROTOBUF_HEADERS}
  LIBRARIES protobuf::libprotobuf)
