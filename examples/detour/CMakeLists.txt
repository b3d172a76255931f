cmake_minimum_required(VERSION 3.20)
project(detour_paths LANGUAGES CXX)

find_package(foothold REQUIRED)
# As Debian's and Ubuntu's librecast-dev installs them.
find_path(RECAST_HEADERS Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_executable(detour_paths detour_paths.cc)
target_include_directories(detour_paths SYSTEM PRIVATE ${RECAST_HEADERS})
target_link_libraries(detour_paths PRIVATE foothold::runtime ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
