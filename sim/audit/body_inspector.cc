// Where the agents' bodies are, and how they got there.
#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <vector>

#include "sim/audit/inspector.h"
#include "sim/audit/plain_distance.h"
#include "sim/audit/way_round.h"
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

  void OnApplied(AgentId id, const nav::Path& path) override {
    if (const std::optional<Vec3> end = LinkEndAhead(path, 0)) tracks_[id].link_end = end;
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
  // In metres. On a slope the feet are a little above the end of a link.
  static constexpr double kLinkEndError = 0.1;

  // An agent as the last tick left it.
  struct Track {
    Capsule capsule;
    MoverState body;
    nav::ProfileId profile = 0;
    uint64_t definitions = 0;  // Its climbing runtime's generation, if it has one.
    bool on_link = false;
    bool self_driven = false;
    std::optional<Vec3> link_end;  // Of a link that it is about to enter.

    bool restored = false;  // From a snapshot, on this tick.
    bool forced = false;    // On this tick, or ever since it was last outside all shapes.
    bool inside = false;
  };

  uint64_t DefinitionsOf(AgentId id) const {
    return RuntimeOf(id) != nullptr ? RuntimeOf(id)->generation() : 0;
  }

  void Remember(AgentId id) {
    const nav::Agent& agent = roster()[id];
    const auto& [path, progress] = roster().journey(id);
    tracks_[id] = {.capsule = CapsuleOf(roster(), id),
                   .body = agent.body,
                   .profile = agent.body_profile(),
                   .definitions = DefinitionsOf(id),
                   .on_link = agent.on_link(),
                   .self_driven = agent.self_driven(),
                   .link_end = path ? LinkEndAhead(*path, progress) : std::nullopt,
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
    NoteIf(agent.stride.struck, "body.struck_in_passing");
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
    const bool walked = agent.self_driven() && !WasOnLink(id) && track.body.grounded &&
                        agent.body.grounded && agent.stride.pushed == 0 && !WasCarried(id);
    // It may also steer back onto its path.
    constexpr double kSteering = 0.05;
    // In a long tick it can walk off a ledge, slide round the edge and land.
    const nav::Profile& profile = roster().profile(id);
    const bool fell = track.body.feet.z - agent.body.feet.z > profile.body.ground_snap;
    if (walked && way > most + kSteering + kTolerance + (fell ? profile.footprint() : 0))
      Fail(Invariant::kSpeedLimit, id, std::format("went {:.3f} m in one tick", way));

    if (Distance(track.body.feet, agent.body.feet) >= track.capsule.radius) CheckTunnelling(id);
  }

  void CheckTunnelling(AgentId id) {
    const Track& track = tracks_[id];
    const nav::Agent& agent = roster()[id];
    MoverSettings body = roster().profile(id).body;
    body.radius = std::min(track.capsule.radius, CapsuleOf(roster(), id).radius);
    body.height = std::min(track.capsule.height, CapsuleOf(roster(), id).height);
    body.filter = FilterOf(id);
    const Vec3 lift = {0, 0, body.height / 2};
    const Vec3 from = track.body.feet + lift;
    const Vec3 to = agent.body.feet + lift;
    const auto crossed =
        std::ranges::find_if(geometry().pieces(), [&](const ReferenceGeometry::Piece& piece) {
          return !piece.moved && body.filter.Admits(piece.body, piece.handle, piece.traits) &&
                 reference::Least(0, 1, [&](double share) {
                   return reference::PointDistance(piece.shape, Lerp(from, to, share));
                 }) < 0;
        });
    if (crossed == geometry().pieces().end() || HasWayRound(geometry(), body, MoveOf(id))) return;
    Fail(Invariant::kNoTunnelling, id,
         std::format("came through '{}'", simulation().world().physics().NameOf(crossed->body)));
  }

  TickMove MoveOf(AgentId id) const {
    // In metres a second. It lets a climber over a fence only if a tick is long enough for that.
    constexpr double kFastestClimb = 10;
    const Track& track = tracks_[id];
    const nav::Agent& agent = roster()[id];
    const double seconds = 1.0 / spec().tick_rate_hz();
    TickMove move = {track.body.feet, agent.body.feet,
                     TopSpeed(id) * seconds + agent.stride.pushed + kTolerance};
    if (WasOnLink(id) || (RuntimeOf(id) != nullptr && !agent.self_driven())) {
      // An action has its own speed.
      move.most_length =
          std::max(move.most_length, Distance(move.from.xy(), move.to.xy()) + kTolerance);
      move.most_climb = kFastestClimb * seconds / 2;
    }
    return move;
  }

  double TopSpeed(AgentId id) const {
    double speed = roster().profile(id).speed;
    if (roster()[id].intent == nav::Intent::kSteered) {
      for (const v1::Script::Step& step : spec().agents(static_cast<int>(id)).script().steps())
        speed = std::max(speed, Length(Vec2{step.walk().x(), step.walk().y()}));
    }
    // A script may have left it faster, or a platform may have thrown it.
    const MoverState& before = tracks_[id].body;
    return std::max(speed, Length(before.velocity.xy())) + Length(before.drift);
  }

  // At any time in this tick. A whole link can fit into one.
  bool WasOnLink(AgentId id) const {
    const Track& track = tracks_[id];
    return roster()[id].on_link() || track.on_link ||
           (track.link_end && Distance(*track.link_end, roster()[id].body.feet) < kLinkEndError);
  }

  // The end of the link at whose start the agent stands.
  static std::optional<Vec3> LinkEndAhead(const nav::Path& path, double progress) {
    const nav::Path::Segment* link = path.NextLink(progress);
    if (link == nullptr || link->begin > progress + kLinkEndError) return std::nullopt;
    return link->leg.to;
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
