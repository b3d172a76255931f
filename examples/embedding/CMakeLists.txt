cmake_minimum_required(VERSION 3.20)
project(embedding LANGUAGES CXX)

find_package(foothold REQUIRED)
find_package(Threads REQUIRED)

foreach(example walk game own_mover)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE foothold::runtime)
endforeach()
target_link_libraries(own_mover PRIVATE Threads::Threads)
