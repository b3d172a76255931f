cmake_minimum_required(VERSION 3.20)
project(horizon LANGUAGES CXX)

find_package(foothold REQUIRED)
foothold_add_plugin(horizon horizon.cc)
foothold_add_plugin(patient patient.cc)
