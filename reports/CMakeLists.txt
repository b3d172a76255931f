foothold_module(reports PCH json USES core
  LIBRARIES nlohmann_json::nlohmann_json absl::strings PNG::PNG)
foothold_embed(foothold_reports reports/html/page_style.h kPageStyle reports/html/page.css)

find_package(ZLIB REQUIRED)
target_link_libraries(foothold_reports PRIVATE utf8proc::utf8proc ZLIB::ZLIB)
set(scripts varint_reader text_track agent_track replay_data events player drawing symbols legend
            ground map_view climb_view explanation_view timeline controls main)
list(TRANSFORM scripts REPLACE ".+" "reports/player/assets/\\0.js")
foothold_embed(foothold_reports reports/player/player_script.h kPlayerScript ${scripts})
foothold_embed(foothold_reports reports/player/player_style.h kPlayerStyle reports/player/assets/style.css)
foothold_embed(foothold_reports reports/player/player_body.h kPlayerBody reports/player/assets/body.html)
