# Most of a file's compile time goes on headers that its neighbours include too, so the files of one
# folder are compiled, and linted, a few at a time. Their unnamed namespaces are then one.
#
# CMake's own unity builds name their parts by absolute path, which would keep checkouts from sharing
# ccache's results, and would shift every later bundle of a target when a file is added.
set(FOOTHOLD_BUNDLE_SIZE 8 CACHE STRING "The most files compiled as one")

# Removes the bundles that no target has asked for, so that the linter does not find them.
function(foothold_remove_old_bundles)
  file(GLOB old ${PROJECT_BINARY_DIR}/bundles/*.cc)
  get_property(current GLOBAL PROPERTY FOOTHOLD_BUNDLES)
  list(REMOVE_ITEM old ${current})
  if(old)
    file(REMOVE ${old})
  endif()
endfunction()
cmake_language(DEFER CALL foothold_remove_old_bundles)

# foothold_bundle(RESULT file...): the sources that stand for these .cc files.
function(foothold_bundle result)
  set(names "")
  foreach(file ${ARGN})
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET file PARENT_PATH folder)
    string(REPLACE "/" "_" folder ${folder})
    list(LENGTH earlier_in_${folder} count)
    list(APPEND earlier_in_${folder} ${file})
    math(EXPR number "${count} / ${FOOTHOLD_BUNDLE_SIZE}")
    list(APPEND names ${folder}_${number})
    string(APPEND text_${folder}_${number}
      "#include \"${file}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()

  list(REMOVE_DUPLICATES names)
  set(bundles "")
  foreach(name ${names})
    list(APPEND bundles ${PROJECT_BINARY_DIR}/bundles/${name}.cc)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bundles/${name}.cc CONTENT "${text_${name}}" @ONLY)
  endforeach()
  set_property(GLOBAL APPEND PROPERTY FOOTHOLD_BUNDLES ${bundles})
  set(${result} ${bundles} PARENT_SCOPE)
endfunction()
