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

// In Flow mode, subtracted from the cost of an action that continues a combo. It equals the cost of
// 0.25 m at the default weights.
inline constexpr int64_t kComboBonus = 250'000;

// The checks of an action that need a runtime's state. The defaults allow every action.
class Gate {
 public:
  virtual ~Gate() = default;

  // Asked before any geometry query: whether the action is considered at all.
  virtual bool Offers(const Action& /*action*/) const { return true; }
  virtual bool ContinuesCombo(const Action& /*action*/) const { return false; }
  virtual CompactSpan CompactSpanOf(const Action& action) const;
  // Asked once the trajectory is known to be clear: whether the action may begin.
  virtual Answer Approve(const Action& /*action*/) const { return {}; }
};

// What a hanging character holds.
struct HeldEdge {
  // `hold` is the move that led to the hang, and `on_graph` says whether it led to a node.
  static HeldEdge Of(const Move& hold, bool on_graph);

  Reach edge;  // From the feet.
  // A probed edge's height when it was grabbed. An action fits if its height range includes either
  // that height or the current one.
  std::optional<double> grabbed_height;
  // How far ahead of the feet a graph's node lies. A climb-up lands `landingForward` past it.
  std::optional<double> node_ahead;
};

struct Approach {
  Vec3 feet;
  Vec2 facing = {1, 0};  // Unit.
  double speed = 0;      // Horizontal.
  double vertical_speed = 0;
  uint8_t modes = kGrounded;  // SourceMode bits. Coyote time is both grounded and airborne.
  Vec2 move_intent;           // Zero means the facing.
  Vec2 look_intent;
  Mode mode = Mode::kFlow;
  std::string_view previous_action_id;

  const Action* only_action = nullptr;  // One of the profile's.
  // For a climb-up, which ignores the speed and the profile's lists of actions.
  std::optional<HeldEdge> hang;
  const Gate* gate = nullptr;
};

// Sets `move` to the cheapest candidate that passes every check. If none passes, returns why the
// cheapest failed, or kNoCandidate.
Answer Probe(ProbeQueries& queries, const Approach& approach, Move& move);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_PROBING_PROBE_H_
