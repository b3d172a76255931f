# Run while installing. Copies the licences of the packages whose libraries have been installed, and
# of those that are compiled into the program.
file(GLOB libraries RELATIVE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}" "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/*.so*")
list(JOIN libraries "|" shipped)
string(REGEX REPLACE "[.+]" "[\\0]" shipped "${shipped}")

file(GLOB records "$ENV{CONDA_PREFIX}/conda-meta/*.json")
foreach(record ${records})
  cmake_path(GET record FILENAME name)
  string(REGEX REPLACE "-[^-]*-[^-]*$" "" name ${name})
  file(STRINGS ${record} used REGEX "\"(${shipped})\"" LIMIT_COUNT 1)
  if(NOT used AND NOT name MATCHES "^(cli11|nlohmann_json)$")
    continue()
  endif()
  file(READ ${record} json)
  string(JSON unpacked GET "${json}" extracted_package_dir)
  if(EXISTS ${unpacked}/info/licenses)
    file(INSTALL ${unpacked}/info/licenses/ DESTINATION "${CMAKE_INSTALL_PREFIX}/share/foothold/licences/${name}")
  else()
    # Not every package has the text, and the installer's cache may have been cleaned.
    string(JSON licence GET "${json}" license)
    file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/share/foothold/licences/${name}/NAME" "${licence}\n")
  endif()
endforeach()
