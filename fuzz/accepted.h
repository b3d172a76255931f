#ifndef FOOTHOLD_FUZZ_ACCEPTED_H_
#define FOOTHOLD_FUZZ_ACCEPTED_H_

#include "foothold/core/check.h"

namespace foothold {

// Whether a Status or a Result is a success. A refusal must say why.
template <typename Outcome>
bool Accepted(const Outcome& outcome) {
  FOOTHOLD_CHECK(
      outcome.ok() || (!outcome.error().code.empty() && !outcome.error().message.empty()),
      "a refusal has a code and a cause");
  return outcome.ok();
}

}  // namespace foothold

#endif  // FOOTHOLD_FUZZ_ACCEPTED_H_
