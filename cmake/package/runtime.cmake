# Installs the runtime as one library, with its headers and its CMake package.
include(CMakePackageConfigHelpers)

# foothold_included_headers(RESULT FILE...): the internal headers that they need, directly or not.
function(foothold_included_headers result)
  set(pending ${ARGN})
  set(found "")
  while(pending)
    list(POP_FRONT pending file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(STRINGS ${file} lines REGEX "^#include \"runtime/")
    list(TRANSFORM lines REPLACE "^#include \"([^\"]*)\".*" "\\1")
    foreach(header ${lines})
      if(NOT header IN_LIST found)
        list(APPEND found ${header})
        list(APPEND pending ${PROJECT_SOURCE_DIR}/${header})
      endif()
    endforeach()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE public CONFIGURE_DEPENDS ${FOOTHOLD_PUBLIC}/foothold/*.h)
install(DIRECTORY ${FOOTHOLD_PUBLIC}/foothold DESTINATION include)
# The private members of a few public classes need these.
foothold_included_headers(internal ${public})
foreach(header ${internal})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${header} DESTINATION include/foothold/internal/${folder})
endforeach()

install(TARGETS foothold_runtime EXPORT foothold ARCHIVE DESTINATION lib
        INCLUDES DESTINATION include include/foothold/internal)
install(EXPORT foothold NAMESPACE foothold:: FILE foothold-targets.cmake DESTINATION lib/cmake/foothold)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/foothold-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/foothold-config.cmake
              ${PROJECT_BINARY_DIR}/foothold-config-version.cmake
        DESTINATION lib/cmake/foothold)
