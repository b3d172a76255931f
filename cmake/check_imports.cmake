# Fails when a file below ROOT/FOLDER includes something out of its reach.
#   cmake -DROOT=. -DFOLDER=runtime/nav "-DREACH=runtime/nav;runtime/core" -P check_imports.cmake
cmake_minimum_required(VERSION 3.25...4.4)

# A game embeds the runtime, and owns the files, clocks and threads. Distributions of <random>
# differ between standard libraries, and GCC 12 has no <format>.
set(not_in_runtime "chrono|ctime|filesystem|format|fstream|iostream|thread|future|mutex|random|.*[/.].*")

# This folder alone may use a JSON library.
set(codec runtime/climbing/codec/)

list(JOIN REACH "|" reachable)
string(REGEX REPLACE "^runtime/" "runtime/public/foothold/" public ${FOLDER})
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${FOLDER}/*.cc ${ROOT}/${FOLDER}/*.h ${ROOT}/${public}/*.h)
list(REMOVE_DUPLICATES files)
foreach(file ${files})
  file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include")
  # A public header counts as a file of the module that it declares.
  string(REPLACE "runtime/public/foothold/" "runtime/" place ${file})
  foreach(include ${includes})
    string(REPLACE "\"foothold/navigation.h" "\"foothold/nav_world/navigation.h" used ${include})
    string(REPLACE "\"foothold/" "\"runtime/" used ${used})
    if((used MATCHES "\"|<(foothold|runtime|scenarios|reports|sim)/" AND NOT used MATCHES "\"(${reachable})/")
       OR include MATCHES "/\\.\\./")
      message(SEND_ERROR "${file}: ${include}: ${FOLDER} may use only ${REACH}")
    elseif(include MATCHES "<mujoco/" AND NOT FOLDER STREQUAL "sim/physics")
      message(SEND_ERROR "${file}: ${include}: only sim/physics may use MuJoCo")
    elseif(place MATCHES "^${codec}" AND include MATCHES "<nlohmann/")
      continue()
    elseif(used MATCHES "\"${codec}" AND FOLDER MATCHES "^runtime/" AND NOT place MATCHES "^${codec}")
      message(SEND_ERROR "${file}: ${include}: the rest of the runtime builds without the codec")
    elseif(FOLDER MATCHES "^runtime/" AND include MATCHES "<(${not_in_runtime})>")
      message(SEND_ERROR "${file}: ${include}: the runtime knows no library, file, clock or thread")
    endif()
  endforeach()
endforeach()
