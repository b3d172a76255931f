// Where the agents' bodies are, and how they got there.
#include <algorithm>
#include <cmath>
#include <format>
#include <vector>

#include "sim/audit/inspector.h"
#include "sim/audit/plain_distance.h"
#include "sim/engine/agents/climbers.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

using nav::AgentId;

class BodyInspector final : public Inspector {
 public:
  explicit BodyInspector(AuditedRun& run) : Inspector(run), tracks_(roster().size()) {
    for (AgentId id = 0; id < roster().size(); ++id) Remember(id);
  }

  void OnAnswer(AgentId id, const v1::Script::Step* step, std::string_view refusal) override {
    if (step != nullptr && refusal.empty() && (step->has_restore() || step->has_restore_file()))
      tracks_[id].restored = true;
  }

  void AfterTick() override {
    for (const ReferenceGeometry::Piece& piece : geometry().pieces()) {
      if (!piece.moved) continue;
      NoteIf(piece.body.generation > 1, "body.slot_reused");
      if (!IsRigid(piece.shape.pose))
        return Fail(Invariant::kFiniteNumbers, "a body's pose is not valid");
    }
    for (AgentId id = 0; id < roster().size(); ++id) {
      if (roster()[id].intent != nav::Intent::kGone) Inspect(id);
    }
    if (!spec().navigation().ghost_agents()) CheckPairs();
    for (AgentId id = 0; id < roster().size(); ++id) Remember(id);
  }

 private:
  static constexpr double kTolerance = ContactAudit::kTolerance;

  // An agent as the last tick left it.
  struct Track {
    Capsule capsule;
    MoverState body;
    nav::ProfileId profile = 0;
    uint64_t definitions = 0;  // Its climbing runtime's generation, if it has one.
    bool on_link = false;
    bool self_driven = false;

    bool restored = false;  // From a snapshot, on this tick.
    bool forced = false;    // On this tick, or ever since it was last outside all shapes.
    bool inside = false;
  };

  uint64_t DefinitionsOf(AgentId id) const {
    return RuntimeOf(id) != nullptr ? RuntimeOf(id)->generation() : 0;
  }

  void Remember(AgentId id) {
    const nav::Agent& agent = roster()[id];
    tracks_[id] = {.capsule = CapsuleOf(roster(), id),
                   .body = agent.body,
                   .profile = agent.body_profile(),
                   .definitions = DefinitionsOf(id),
                   .on_link = agent.on_link(),
                   .self_driven = agent.self_driven(),
                   .inside = tracks_[id].inside};
  }

  void Inspect(AgentId id) {
    const nav::Agent& agent = roster()[id];
    if (!std::isfinite(Length(agent.body.feet) + Length(agent.body.velocity) + agent.speed +
                       Length(agent.body.drift) + agent.body.heading_radians + agent.stride.cost +
                       roster().journeys()[id].progress)) {
      return Fail(Invariant::kFiniteNumbers, id, "has a number that is not finite");
    }
    Track& track = tracks_[id];
    track.forced = track.inside || IsForced(id);
    CheckOutside(id);
    if (!track.forced) CheckWay(id);
    if (agent.body.grounded && !track.forced) CheckSupport(id);

    NoteIf(agent.stride.pushed > kTolerance, "body.pushed");
    NoteIf(track.body.support && !OldFloor(id), "body.floor_destroyed");
    NoteIf(WasCarried(id), "body.carried");
  }

  std::optional<BodyState> OldFloor(AgentId id) const {
    return simulation().world().collision().StateOf(tracks_[id].body.support);
  }

  bool WasCarried(AgentId id) const {
    const std::optional<BodyState> floor = OldFloor(id);
    return floor && floor->pose != tracks_[id].body.support_pose;
  }

  // A moving shape is upon it, or it was given another body or place.
  bool IsForced(AgentId id) const {
    const Track& track = tracks_[id];
    const Capsule capsule = CapsuleOf(roster(), id);
    const bool resized =
        capsule.radius != track.capsule.radius || capsule.height != track.capsule.height;
    const bool redefined =
        roster()[id].profile != track.profile || DefinitionsOf(id) != track.definitions;
    // A script keeps the width that it began with, so a new profile may take effect only now.
    const bool handed_back =
        roster()[id].self_driven() && !track.self_driven && capsule.radius != track.capsule.radius;
    if (track.restored || (resized && redefined) || handed_back) return true;
    const double near = roster().profile(id).body.skin + 0.01;
    return geometry().changed() &&
           std::ranges::any_of(geometry().pieces(), [&](const ReferenceGeometry::Piece& piece) {
             return piece.moved &&
                    (piece.GapTo(track.capsule, near) < near || piece.GapTo(capsule, near) < near);
           });
  }

  QueryFilter FilterOf(AgentId id) const {
    const bool climbs = RuntimeOf(id) != nullptr && !roster()[id].self_driven();
    return climbs ? RuntimeOf(id)->mover_settings().filter : roster().profile(id).body.filter;
  }

  // Its clip lets it into the shape that it climbs.
  bool MayPassThrough(AgentId id) const {
    if (RuntimeOf(id) == nullptr || RuntimeOf(id)->execution() == nullptr) return false;
    const auto& animations = simulation().climbers().Find(id)->setup().animations;
    const auto found = animations.find(RuntimeOf(id)->execution()->action->id);
    return found != animations.end() &&
           found->second.collision == climbing::ObstacleCollision::kIgnoreTraversedShape;
  }

  void CheckOutside(AgentId id) {
    Track& track = tracks_[id];
    const Capsule capsule = CapsuleOf(roster(), id);
    track.forced = track.forced || MayPassThrough(id);
    const ReferenceGeometry::Piece* piece = geometry().Nearest(capsule, -kTolerance, FilterOf(id));
    track.inside = piece != nullptr;
    NoteIf(track.inside && track.forced, "body.forced_overlap");
    if (!track.inside || track.forced) return;
    Fail(Invariant::kOutsideShapes, id,
         std::format("is {:.4f} m inside '{}'", -piece->GapTo(capsule, 0),
                     simulation().world().physics().NameOf(piece->body)));
  }

  void CheckWay(AgentId id) {
    const Track& track = tracks_[id];
    const nav::Agent& agent = roster()[id];
    const double way = Distance(track.body.feet.xy(), agent.body.feet.xy());
    const double most = roster().profile(id).speed / spec().tick_rate_hz();
    const bool walked = agent.self_driven() && !agent.on_link() && !track.on_link &&
                        track.body.grounded && agent.body.grounded && agent.stride.pushed == 0 &&
                        !WasCarried(id);
    // It may also steer back onto its path.
    constexpr double kSteering = 0.05;
    if (walked && way > most + kSteering + kTolerance)
      Fail(Invariant::kSpeedLimit, id, std::format("went {:.3f} m in one tick", way));

    if (Distance(track.body.feet, agent.body.feet) < track.capsule.radius) return;
    const Vec3 lift = {0, 0, std::min(track.capsule.height, CapsuleOf(roster(), id).height) / 2};
    const Vec3 from = track.body.feet + lift;
    const Vec3 to = agent.body.feet + lift;
    // A whole climb can fit into a tick, and it goes round the edge.
    const bool climbed = agent.on_link() || track.on_link;
    const Vec3 corner = from.z < to.z ? WithZ(from.xy(), to.z) : WithZ(to.xy(), from.z);
    for (const ReferenceGeometry::Piece& piece : geometry().pieces()) {
      if (piece.moved || !FilterOf(id).Admits(piece.body, piece.handle, piece.traits)) continue;
      const auto is_clear = [&](const Vec3& a, const Vec3& b) {
        return reference::Least(0, 1, [&](double share) {
                 return reference::PointDistance(piece.shape, Lerp(a, b, share));
               }) >= 0;
      };
      if (is_clear(from, to) || (climbed && is_clear(from, corner) && is_clear(corner, to)))
        continue;
      return Fail(
          Invariant::kNoTunnelling, id,
          std::format("came through '{}'", simulation().world().physics().NameOf(piece.body)));
    }
  }

  void CheckSupport(AgentId id) {
    const nav::Agent& agent = roster()[id];
    // A scripted climber can stand on another agent.
    if (!agent.body.support) return;
    const double skin = RuntimeOf(id) != nullptr ? RuntimeOf(id)->profile()->skin : 0;
    const double near = std::max(skin, roster().profile(id).body.skin) + 2 * kTolerance;
    if (geometry().Nearest(CapsuleOf(roster(), id), near) == nullptr)
      Fail(Invariant::kFeetSupported, id, "stands on nothing");
  }

  void CheckPairs() {
    for (AgentId a = 0; a < roster().size(); ++a) {
      for (AgentId b = 0; b < a && roster()[a].intent != nav::Intent::kGone; ++b) {
        if (roster()[b].intent == nav::Intent::kGone || tracks_[a].forced || tracks_[b].forced)
          continue;
        const double depth = OverlapDepth(CapsuleOf(roster(), a), CapsuleOf(roster(), b));
        // Two that were forced together may stay so, but come no closer.
        if (depth <=
            kTolerance + std::max(0.0, OverlapDepth(tracks_[a].capsule, tracks_[b].capsule)))
          continue;
        Fail(Invariant::kAgentsApart, a,
             std::format("is {:.4f} m inside '{}'", depth,
                         simulation().scenario_agents().NameOf(b)));
      }
    }
  }

  std::vector<Track> tracks_;  // By agent.
};

}  // namespace

std::unique_ptr<Inspector> InspectBodies(AuditedRun& run) {
  return std::make_unique<BodyInspector>(run);
}

}  // namespace foothold::sim
