// Finds the action that best fits a character's place and motion. It starts nothing, and needs no
// runtime:
//
//   ProbeQueries queries(world, profile, character);
//   Move move;
//   if (Probe(queries, {.feet = feet, .facing = facing}, move).ok()) ...
#ifndef FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_H_
#define FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "foothold/climbing/move.h"
#include "foothold/climbing/names.h"
#include "foothold/core/vec.h"
#include "runtime/climbing/probing/probe_queries.h"

namespace foothold::climbing {

// In Flow mode, for an action that continues a combo. As much as 0.25 m at the default weights.
inline constexpr int64_t kComboBonus = 250'000;

// What only a runtime knows of an action.
class Gate {
 public:
  virtual ~Gate() = default;

  // Before the geometry is looked at: whether it may be offered at all.
  virtual bool Offers(const Action& /*action*/) const { return true; }
  virtual bool ContinuesCombo(const Action& /*action*/) const { return false; }
  virtual CompactSpan CompactSpanOf(const Action& action) const;
  // Once its path is clear: whether it may begin.
  virtual Answer Approve(const Action& /*action*/) const { return {}; }
};

struct Approach {
  Vec3 feet;
  Vec2 facing = {1, 0};  // Unit.
  double speed = 0;      // On the ground plan.
  double vertical_speed = 0;
  uint8_t modes = kGrounded;  // Of SourceMode. In coyote time it is both grounded and airborne.
  Vec2 move_intent;           // Zero stands for the facing.
  Vec2 look_intent;
  Mode mode = Mode::kFlow;
  std::string_view previous_action_id;

  const Action* only_action = nullptr;  // One of the profile's.
  // It climbs up from a hang, so neither its speed nor the profile's lists of actions count.
  bool from_hang = false;
  // If that is known: where the edge is, and the height at which it was grabbed. An action fits if
  // its heights hold that or the present one.
  Reach edge;
  std::optional<double> grabbed_height;
  const Gate* gate = nullptr;
};

// Sets `move` to the best candidate that passes every check. If none does, the answer is why the
// best failed, or that there was none.
Answer Probe(ProbeQueries& queries, const Approach& approach, Move& move);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_H_
