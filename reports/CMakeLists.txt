foothold_module(reports PCH json USES core
  LIBRARIES nlohmann_json::nlohmann_json absl::strings PNG::PNG)
foothold_embed(foothold_reports reports/html/page_style.h kPageStyle reports/html/page.css)

find_package(ZLIB REQUIRED)
target_link_libraries(foothold_reports PRIVATE utf8proc::utf8proc ZLIB::ZLIB)

set(view3d model_data camera shaders renderer scene_controls scene_view)
list(TRANSFORM view3d REPLACE ".+" "reports/view3d/assets/\\0.js")
set(shared_scripts reports/html/dom.js reports/player/assets/varint_reader.js ${view3d})
set(shared_styles reports/html/app.css reports/view3d/assets/style.css)

set(scripts text_track agent_track replay_data events player drawing symbols legend ground map_view
            level_view climb_view explanation_view timeline controls main)
list(TRANSFORM scripts REPLACE ".+" "reports/player/assets/\\0.js")
foothold_embed(foothold_reports reports/player/player_script.h kPlayerScript ${shared_scripts} ${scripts})
foothold_embed(foothold_reports reports/player/player_style.h kPlayerStyle
  ${shared_styles} reports/player/assets/style.css)
foothold_embed(foothold_reports reports/player/player_body.h kPlayerBody reports/player/assets/body.html)

foothold_embed(foothold_reports reports/inspect/level_script.h kLevelScript
  ${shared_scripts} reports/inspect/assets/main.js)
foothold_embed(foothold_reports reports/inspect/level_style.h kLevelStyle
  ${shared_styles} reports/inspect/assets/style.css)
foothold_embed(foothold_reports reports/inspect/level_body.h kLevelBody reports/inspect/assets/body.html)
