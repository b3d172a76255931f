// Finds where two recordings first differ.
#ifndef FOOTHOLD_SIM_REPLAY_DIFF_H_
#define FOOTHOLD_SIM_REPLAY_DIFF_H_

#include <optional>
#include <string>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/tick.h"
#include "sim/replay/recording.h"
#include "sim/replay/rerun.h"

namespace foothold::sim {

struct Difference {
  enum class Kind {
    kNone,
    kHashes,
    kState,  // The hashes agree, but a checkpoint holds more than they cover.
    kEnd,    // The hashes agree, but the length, the failure or a result does not.
  };

  Kind kind = Kind::kNone;
  // Ticks run so far: at the first state compared, and at the first state that differs, or at the
  // last state if none does.
  Tick first_ticks = 0;
  Tick ticks = 0;
  std::vector<std::string> subsystems;  // For kHashes.
  std::vector<FieldDifference> fields;  // Those of the subsystems come first.
  std::optional<Error> no_fields;       // Why the states could not be compared field by field.
  std::optional<std::string> setup;     // How the second run's setup differs.
};

// `a` and `b` are each a trace or a checkpoint. The ticks before a checkpoint are compared too, if
// running its scenario leads to it. Fails with kNotComparable for two platforms, or with no tick in
// common.
Result<Difference> Diff(const Recording& a, const Recording& b);

// For people. It calls the recordings A and B.
std::string DifferenceText(const Difference& difference);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_DIFF_H_
