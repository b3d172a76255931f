# Each NAME_fuzzer.cc is a libFuzzer target, with its seeds in corpus/NAME and its words in NAME.dict.
# Without libFuzzer it gets a main() that replays the seeds. Either way, the replay is a test.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
add_custom_target(fuzzers)

add_library(json_mutator STATIC json_mutator.cc)
target_link_libraries(json_mutator PRIVATE foothold_codec nlohmann_json::nlohmann_json)
foothold_use_precompiled_header(json_mutator json)
add_library(text_mutator STATIC text_mutator.cc)
target_link_libraries(text_mutator PRIVATE foothold_scenarios)
foothold_use_precompiled_header(text_mutator protobuf)
if(NOT FOOTHOLD_LIBFUZZER)
  add_library(replay_main OBJECT replay_main.cc)
  target_link_libraries(replay_main PRIVATE foothold_scenarios)
  foothold_use_precompiled_header(replay_main protobuf)
endif()

foreach(source ${sources})
  cmake_path(GET source STEM target)
  string(REGEX REPLACE "_fuzzer$" "" name ${target})

  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE json_mutator text_mutator foothold_scenarios)
  if(FOOTHOLD_LIBFUZZER)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${target} PRIVATE replay_main)
  endif()
  foothold_use_precompiled_header(${target} protobuf)
  add_dependencies(fuzzers ${target})

  file(GLOB seeds CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME ${target}_corpus COMMAND ${target} ${seeds})
endforeach()
target_link_libraries(checkpoint_fuzzer PRIVATE foothold_replay)
target_link_libraries(scheduler_calls_fuzzer PRIVATE foothold_nav)
target_link_libraries(trace_fuzzer PRIVATE foothold_replay)
# Its mutants would be other ones after every change to the saved state.
set_tests_properties(checkpoint_fuzzer_corpus PROPERTIES ENVIRONMENT FOOTHOLD_MUTANTS=0)
