cmake_minimum_required(VERSION 3.20)
project(walk LANGUAGES CXX)

find_package(foothold REQUIRED)
add_executable(walk walk.cc)
target_link_libraries(walk PRIVATE foothold::runtime)
