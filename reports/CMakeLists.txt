foothold_module(reports PCH json USES core
  LIBRARIES nlohmann_json::nlohmann_json absl::strings PNG::PNG)
