// Debugging records of what a runtime saw and did. They own all their data.
#ifndef FOOTHOLD_CLIMBING_INSPECTION_H_
#define FOOTHOLD_CLIMBING_INSPECTION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/move.h"
#include "foothold/climbing/names.h"
#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// Why a probe rejected an action, in the order of the checks. With several obstacles ahead, the
// verdict is for the obstacle at which the action passed the most checks.
enum class Verdict : uint8_t {
  kDefinitionPolicyRejected,
  kProbeRecipeRejected,
  kAnchorGraphOnly,
  kOutOfHeightRange,
  kSupportGeometryRejected,
  kSupportTagRejected,
  kBelowMinSpeed,
  kSourceModeRejected,
  kLandingUnsupported,
  kClearanceBlocked,
  kGeometryPolicyRejected,
  kPathBlocked,
  kAccepted,
};
// Such as "out_of_height_range".
std::string_view NameOf(Verdict verdict);

// The work of one probe.
struct ProbeWork {
  int64_t broad_phase_hits = 0;  // Counts every shape, though only the nearest 256 are probed.
  int64_t queries = 0;
  int64_t candidates = 0;
  bool over_budget = false;
};

// Each list holds at most kMostEntries. All except `motion` describe the last probe.
struct Capture {
  static constexpr size_t kMostEntries = 64;

  // A ray has no radius, and a test for overlap has no motion.
  struct Query {
    Capsule capsule;
    Vec3 motion;
    std::optional<Vec3> hit;

    void Persist(Archive& archive);
  };
  struct Ruling {
    std::string action_id;
    Verdict verdict = Verdict::kAccepted;

    void Persist(Archive& archive);
  };
  struct Option {
    std::string action_id;
    int32_t body_id = kNoId;
    int32_t shape_id = kNoId;
    Vec3 end;
    Measurements measured;
    Cost cost;
    std::string refusal;  // The refusal's code, if the candidate was tried and failed.

    void Persist(Archive& archive);
  };
  struct Motion {
    Tick tick = 0;
    Vec3 planned;  // Where the feet should have been...
    Vec3 actual;   // ...and where they were.
    Vec3 residual;

    void Persist(Archive& archive);
  };

  void BeginProbe();
  void Persist(Archive& archive);

  std::string chosen;   // The id of the action that passed...
  std::string refusal;  // ...or the code with which the probe was refused.
  std::vector<Query> queries;
  std::vector<Ruling> verdicts;
  std::vector<Option> candidates;  // Best first.
  std::vector<Motion> motion;      // The latest ticks of actions, oldest first.
};

// How a runtime's actions ended. An action that leads into another, as a hang does into a climb-up,
// counts as completed when the second begins.
struct ActionCounts {
  using ByCode = std::array<int64_t, kTerminalCodeNames.size()>;  // By TerminalCode.

  int64_t begun = 0;
  int64_t completed = 0;
  ByCode cancelled = {};
  ByCode failed = {};
  double warp_used = 0;  // Horizontal plus vertical, in metres.
  double max_residual = 0;

  void Add(const ActionCounts& other);
  void Persist(Archive& archive);
};

struct Counters {
  int64_t probes = 0;
  int64_t probe_queries = 0;
  int64_t mover_queries = 0;
  int64_t last_step_queries = 0;
  ProbeWork last_probe;
  ActionCounts actions;

  void Persist(Archive& archive);
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_INSPECTION_H_
