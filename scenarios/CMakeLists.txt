foothold_module(scenarios PCH protobuf USES core
  LIBRARIES protobuf::libprotobuf absl::strings nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp PNG::PNG)
