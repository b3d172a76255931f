// Mutates text by its lines and words, so that most mutants get well into the parser.
#ifndef FOOTHOLD_FUZZ_TEXT_MUTATOR_H_
#define FOOTHOLD_FUZZ_TEXT_MUTATOR_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/text_of.h"
#include "runtime/core/random.h"

namespace foothold {

// Copies, drops or swaps lines; puts an awkward number in place of a number; or mutates one word or
// the whole with libFuzzer, which knows the dictionary.
std::string MutateText(std::string_view text, RandomStream& random);

// libFuzzer's own mutation.
std::string MutateBytes(std::string_view bytes);

// For LLVMFuzzerCustomMutator(): replaces the input by mutate(input, random), if that fits.
template <typename Mutate>
size_t MutateInPlace(uint8_t* data, size_t size, size_t capacity, unsigned seed, Mutate mutate) {
  RandomStream random(seed, "mutation");
  const std::string mutant = mutate(TextOf(data, size), random);
  return mutant.size() > capacity ? size : mutant.copy(reinterpret_cast<char*>(data), capacity);
}

}  // namespace foothold

#endif  // FOOTHOLD_FUZZ_TEXT_MUTATOR_H_
