// Mutates JSON by its structure, so that most mutants get past the parser. A target opts in with
//
//   extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
//                                             unsigned seed) {
//     return foothold::MutateJson(data, size, capacity, seed);
//   }
#ifndef FOOTHOLD_FUZZ_JSON_MUTATOR_H_
#define FOOTHOLD_FUZZ_JSON_MUTATOR_H_

#include <cstddef>
#include <cstdint>

namespace foothold {

// Changes, copies, moves, adds or removes one value, in place, and returns the new size. Now and
// then, and for what is not JSON, it mutates bytes instead.
size_t MutateJson(uint8_t* data, size_t size, size_t capacity, unsigned seed);

}  // namespace foothold

#endif  // FOOTHOLD_FUZZ_JSON_MUTATOR_H_
