# Parsing library headers dominates compile time, so targets share a few precompiled ones.
#
# A precompiled header records the absolute path of its source. CMake's own support puts that source
# in the build folder, so ccache would hand one checkout a header that points into another. Ours are
# named by their content, in a folder that all checkouts can share.
set(FOOTHOLD_HEADER_FOLDER ${PROJECT_BINARY_DIR}/headers CACHE PATH "For precompiled headers' sources")

set(FOOTHOLD_STANDARD_HEADERS
  <algorithm> <array> <cmath> <cstdint> <format> <functional> <memory> <optional> <span> <string>
  <string_view> <variant> <vector>)

# foothold_precompiled_header(NAME HEADERS <header>... [LIBRARIES target...])
function(foothold_precompiled_header name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES")
  list(JOIN arg_HEADERS "\n#include " includes)
  set(text "${FOOTHOLD_PRELUDE}#include ${includes}\n")
  string(MD5 key "${text}")
  set(source ${FOOTHOLD_HEADER_FOLDER}/${key}.cc)
  file(CONFIGURE OUTPUT ${source} CONTENT "${text}" @ONLY)

  add_library(pch_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  # Without the second option, every file instantiates the templates behind <format> again.
  target_compile_options(pch_${name} PRIVATE -xc++-header
    $<$<CXX_COMPILER_ID:Clang>:-fpch-instantiate-templates>)
  target_link_libraries(pch_${name} PRIVATE ${arg_LIBRARIES})
  set(output ${PROJECT_BINARY_DIR}/${name}.pch)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:pch_${name}> ${output}
    DEPENDS pch_${name} $<TARGET_OBJECTS:pch_${name}>)
  add_custom_target(${name}_pch DEPENDS ${output})
  set_target_properties(${name}_pch PROPERTIES FOOTHOLD_SOURCE ${source})
endfunction()

# Call it once the target has all its sources.
function(foothold_use_precompiled_header target name)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set(header ${PROJECT_BINARY_DIR}/${name}.pch)
    add_dependencies(${target} ${name}_pch)
    target_compile_options(${target} PRIVATE "SHELL:-include-pch \"${header}\"")
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cc$")
    set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${header})
  else()
    get_target_property(source ${name}_pch FOOTHOLD_SOURCE)
    target_compile_options(${target} PRIVATE "SHELL:-include \"${source}\"")
  endif()
endfunction()
