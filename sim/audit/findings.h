// What an audit looks for, and what it has found.
#ifndef FOOTHOLD_SIM_AUDIT_FINDINGS_H_
#define FOOTHOLD_SIM_AUDIT_FINDINGS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "foothold/core/tick.h"

namespace foothold::sim {

// docs/soak.md defines each invariant.
enum class Invariant : uint8_t {
  kFiniteNumbers,
  kOutsideShapes,
  kNoTunnelling,
  kFeetSupported,
  kSpeedLimit,
  kAgentsApart,
  kMapFollowsWorld,
  kNothingStale,
  kSoundDetection,
  kChecksAgree,
  kBudgetsHold,
  kPermitsBalance,
  kSlotsBalance,
  kRefusalChangesNothing,
  kEventsInOrder,
  kRestoreContinues,
  kAllArrive,
};
// By Invariant: "finite_numbers" and so on.
std::span<const std::string_view> InvariantNames();
std::string_view NameOf(Invariant invariant);

struct Violation {
  Invariant invariant = Invariant::kFiniteNumbers;
  Tick tick = 0;
  std::string detail;

  // "tick 7: broken invariant 'name': detail".
  std::string ToString() const;
};

// A rare case that a soak should show that it has covered.
struct Situation {
  std::string name;
  std::string meaning;
};
std::span<const Situation> Catalogue();
bool IsInCatalogue(std::string_view name);

struct Findings {
  std::optional<Violation> violation;             // The first.
  std::set<std::string, std::less<>> situations;  // The names of the situations reached.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_AUDIT_FINDINGS_H_
