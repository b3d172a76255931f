foothold_module(scenarios PCH protobuf USES geometry codec
  LIBRARIES protobuf::libprotobuf absl::strings nlohmann_json::nlohmann_json
            tinyxml2::tinyxml2 yaml-cpp::yaml-cpp PNG::PNG Iconv::Iconv assimp::assimp)
