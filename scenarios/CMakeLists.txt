foothold_module(scenarios PCH protobuf USES core codec
  LIBRARIES protobuf::libprotobuf absl::flat_hash_map absl::strings nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp PNG::PNG)
