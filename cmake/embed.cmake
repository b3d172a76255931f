# foothold_embed(TARGET HEADER NAME FILE...)
# Writes HEADER below the build folder, where TARGET finds it. It declares the std::string_view
# foothold::embedded::NAME, which holds these text files one after another. Paths are from the root.
function(foothold_embed target header name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(text "")
  foreach(file ${files})
    file(READ ${file} content)
    string(APPEND text "${content}")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/${header} @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace foothold::embedded {
inline constexpr char @name@Text[] = R"embedded(@text@)embedded";
inline constexpr std::string_view @name@(@name@Text, sizeof(@name@Text) - 1);
}
]])
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
endfunction()
