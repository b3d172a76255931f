# foothold_digest(TARGET FUNCTION PATTERN...)
# A library whose one function, `const char* foothold::FUNCTION()`, gives a digest of the
# files that match. Patterns are from the root, and reach into subfolders.
function(foothold_digest target function)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${ARGN})
  list(JOIN files "\n" lines)
  set(listing ${CMAKE_CURRENT_BINARY_DIR}/${target}.txt)
  file(CONFIGURE OUTPUT ${listing} CONTENT "${lines}\n" @ONLY)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  set(writer ${PROJECT_SOURCE_DIR}/cmake/write_digest.cmake)
  add_custom_command(OUTPUT ${target}.cc
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=${listing} -DFUNCTION=${function}
            -DOUTPUT=${target}.cc -P ${writer}
    DEPENDS ${files} ${listing} ${writer}
    COMMENT "Digesting the sources for ${function}"
    VERBATIM)
  add_library(${target} STATIC ${target}.cc)
endfunction()
