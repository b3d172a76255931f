# Each NAME_fuzzer.cc is a libFuzzer target, with its seeds in corpus/NAME and its words in NAME.dict.
# Without libFuzzer it gets a main() that replays the seeds. Either way, the replay is a test.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
add_custom_target(fuzzers)

foreach(source ${sources})
  cmake_path(GET source STEM target)
  string(REGEX REPLACE "_fuzzer$" "" name ${target})

  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE foothold_scenarios)
  if(FOOTHOLD_LIBFUZZER)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE replay_main.cc)
  endif()
  foothold_use_precompiled_header(${target} protobuf)
  add_dependencies(fuzzers ${target})

  file(GLOB seeds CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME ${target}_corpus COMMAND ${target} ${seeds})
endforeach()
