# Fails when a file below ROOT/FOLDER includes something out of its reach.
#   cmake -DROOT=. -DFOLDER=runtime/nav "-DREACH=runtime/nav;runtime/core" -P check_imports.cmake
cmake_minimum_required(VERSION 3.25...4.4)

# A game embeds the runtime, and owns the files, clocks and threads. Distributions of <random>
# differ between standard libraries, and GCC 12 has no <format>.
set(not_in_runtime "chrono|ctime|filesystem|format|fstream|iostream|thread|future|mutex|random|.*[/.].*")

# This folder alone may use a JSON library.
set(codec runtime/climbing/codec/)

list(JOIN REACH "|" reachable)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${FOLDER}/*.cc ${ROOT}/${FOLDER}/*.h)
foreach(file ${files})
  file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include")
  foreach(include ${includes})
    if((include MATCHES "\"|<(runtime|scenarios|reports|sim)/" AND NOT include MATCHES "\"(${reachable})/")
       OR include MATCHES "/\\.\\./")
      message(SEND_ERROR "${file}: ${include}: ${FOLDER} may use only ${REACH}")
    elseif(include MATCHES "<mujoco/" AND NOT FOLDER STREQUAL "sim/physics")
      message(SEND_ERROR "${file}: ${include}: only sim/physics may use MuJoCo")
    elseif(file MATCHES "^${codec}" AND include MATCHES "<nlohmann/")
      continue()
    elseif(include MATCHES "\"${codec}" AND FOLDER MATCHES "^runtime/" AND NOT file MATCHES "^${codec}")
      message(SEND_ERROR "${file}: ${include}: the rest of the runtime builds without the codec")
    elseif(FOLDER MATCHES "^runtime/" AND include MATCHES "<(${not_in_runtime})>")
      message(SEND_ERROR "${file}: ${include}: the runtime knows no library, file, clock or thread")
    endif()
  endforeach()
endforeach()
