# Installs the program with all that it needs but glibc, and packs that as an archive.

install(TARGETS foothold RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib DIRECTORIES $ENV{CONDA_PREFIX}/lib
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
# The environment's compiler adds its own folder to every search path, and that must not travel.
install(CODE [[file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/foothold" NEW_RPATH "$ORIGIN/../lib")]])
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/licences.cmake)

install(DIRECTORY scenarios/library scenarios/studies DESTINATION share/foothold/scenarios)
install(DIRECTORY scenarios/schema DESTINATION share/foothold/scenarios FILES_MATCHING PATTERN *.proto)
install(DIRECTORY docs examples DESTINATION share/foothold)
install(FILES README.md CHANGELOG.md DESTINATION share/foothold)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME foothold-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
