# A module is a folder built as one library, which may include only the modules that it names.
# The installed headers of runtime/NAME are in runtime/public/foothold/NAME, and belong to that module.
set(FOOTHOLD_PUBLIC ${PROJECT_SOURCE_DIR}/runtime/public)

# foothold_module(FOLDER PCH name [EXCEPT subfolder] [USES module...] [LIBRARIES target...])
# Builds every .cc below FOLDER as foothold_<the folder's last name>. A module reaches what it USES,
# and what those use; any other include fails the build (see check_imports.cmake).
function(foothold_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PCH;EXCEPT" "USES;LIBRARIES")
  cmake_path(GET folder FILENAME name)
  set(target foothold_${name})
  set(directory ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${directory}/*.cc ${directory}/*.h)
  if(folder MATCHES "^runtime/(.*)")
    file(GLOB_RECURSE public CONFIGURE_DEPENDS ${FOOTHOLD_PUBLIC}/foothold/${CMAKE_MATCH_1}/*.h)
    list(APPEND files ${public})
  endif()
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX "/${name}/${arg_EXCEPT}/")
  endif()

  set(reach ${folder})
  list(TRANSFORM arg_USES PREPEND foothold_)
  foreach(used ${arg_USES})
    get_target_property(further ${used} FOOTHOLD_REACH)
    list(APPEND reach ${further})
  endforeach()
  list(REMOVE_DUPLICATES reach)

  set(checker ${PROJECT_SOURCE_DIR}/cmake/check_imports.cmake)
  add_custom_command(
    OUTPUT ${name}.imports
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder} "-DREACH=${reach}"
            -P ${checker}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.imports
    DEPENDS ${files} ${checker}
    COMMENT "Checking the imports of ${folder}"
    VERBATIM)

  list(FILTER files INCLUDE REGEX "\\.cc$")
  foothold_bundle(bundles ${files})
  add_library(${target} STATIC ${bundles} ${name}.imports)
  set_target_properties(${target} PROPERTIES FOOTHOLD_REACH "${reach}" LINKER_LANGUAGE CXX)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR} ${FOOTHOLD_PUBLIC})
  file(GLOB_RECURSE schemas CONFIGURE_DEPENDS ${directory}/*.proto)
  if(schemas)
    list(GET schemas 0 first)
    cmake_path(GET first PARENT_PATH schema_folder)
    cmake_path(RELATIVE_PATH schema_folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE generated)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${generated})
    protobuf_generate(TARGET ${target} PROTOS ${schemas} IMPORT_DIRS ${schema_folder}
                      PROTOC_OUT_DIR ${PROJECT_BINARY_DIR}/${generated})
    target_include_directories(${target} SYSTEM PUBLIC ${PROJECT_BINARY_DIR})
  endif()
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  foothold_use_precompiled_header(${target} ${arg_PCH})
endfunction()
