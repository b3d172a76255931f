#include "runtime/nav/traffic/overlap_resolver.h"

#include <algorithm>

namespace foothold::nav {
namespace {

// Negative if the capsules are apart.
double Depth(const MoverSettings& a, const Vec3& a_feet, const MoverSettings& b,
             const Vec3& b_feet) {
  const double radii = a.radius + b.radius;
  const double rise = a_feet.z - b_feet.z;
  const double between = std::max({0.0, rise - b.height + radii, -rise - a.height + radii});
  return radii - Length(WithZ(a_feet.xy() - b_feet.xy(), between));
}

// A caller of Carry() may have given the agent a larger capsule than its profile's.
MoverSettings BodyOf(const Roster& roster, AgentId id) {
  MoverSettings body = roster.profile(id).body;
  body.radius = std::max(body.radius, roster[id].stride.radius.value_or(0));
  body.height = std::max(body.height, roster[id].stride.height.value_or(0));
  return body;
}

// The capsule may also be smaller, as when the agent has crouched under another.
MoverSettings PresentBodyOf(const Roster& roster, AgentId id) {
  MoverSettings body = roster.profile(id).body;
  body.radius = roster[id].stride.radius.value_or(body.radius);
  body.height = roster[id].stride.height.value_or(body.height);
  return body;
}

}  // namespace

void OverlapResolver::Track(AgentId id) {
  const MoverState& body = crowd_.roster[id].body;
  Disc disc = Disc::Of(BodyOf(crowd_.roster, id), body.feet);
  // An agent that falls onto its path reserves the place where it will land.
  const auto& [path, progress] = crowd_.roster.journey(id);
  if (path && !body.grounded && !crowd_.roster[id].on_link())
    disc.bottom = std::min(disc.bottom, path->PointAt(progress).z);
  // One that falls with no path reserves the room below, so that nobody waits under it.
  if (!body.grounded && crowd_.roster[id].path.failure()) disc.bottom -= disc.top - disc.bottom;
  crowd_.reservations.MoveBody(id, disc);
}

void OverlapResolver::Mark() {
  marks_.resize(crowd_.roster.size());
  for (const AgentId id : crowd_.roster.ids()) marks_[id] = crowd_.roster[id].body.feet;
}

template <typename Was, typename Visit>
void OverlapResolver::ForEachIntrusion(AgentId id, Was was, Visit visit) const {
  constexpr double kHarmless = 1e-4;
  const Roster& roster = crowd_.roster;
  const MoverSettings body = BodyOf(roster, id);
  const Vec3 feet = roster[id].body.feet;
  crowd_.reservations.ForEachNear(feet.xy(), body.radius, [&](AgentId other) {
    if (other == id) return;
    const auto deepens = [&](const MoverSettings& own, const MoverSettings& theirs) {
      const double depth = Depth(own, feet, theirs, roster[other].body.feet);
      return depth > kHarmless && depth > Depth(own, was(id), theirs, was(other));
    };
    if (deepens(body, BodyOf(roster, other)) ||
        deepens(PresentBodyOf(roster, id), PresentBodyOf(roster, other)))
      visit(other);
  });
}

std::span<const AgentId> OverlapResolver::PutBackIntruders() {
  const auto has_moved = [&](AgentId id) { return crowd_.roster[id].body.feet != marks_[id]; };
  const auto moved = [&](AgentId id) { return Distance(crowd_.roster[id].body.feet, marks_[id]); };
  const auto closes_in = [&](AgentId id, AgentId other) {
    const auto depth_at = [&](const Vec3& feet) {
      return Depth(BodyOf(crowd_.roster, id), feet, BodyOf(crowd_.roster, other),
                   crowd_.roster[other].body.feet);
    };
    return depth_at(crowd_.roster[id].body.feet) > depth_at(marks_[id]);
  };
  put_back_.clear();
  suspects_.clear();
  for (const AgentId id : crowd_.roster.ids()) {
    if (has_moved(id)) suspects_.push_back(id);
  }
  // Repeat, since an agent may be put back into a place that another has entered. None goes twice.
  for (; !suspects_.empty(); suspects_.swap(intruders_)) {
    intruders_.clear();
    for (const AgentId id : suspects_) {
      ForEachIntrusion(
          id, [&](AgentId agent) { return marks_[agent]; },
          [&](AgentId other) {
            // Let a retreating agent go, or a shoved neighbour would pin it for ever.
            bool ours = closes_in(id, other);
            bool theirs = closes_in(other, id);
            // If both close in, undoing the longer move may be enough. The next round will tell.
            if (ours && theirs) {
              ours = moved(id) >= moved(other);
              theirs = moved(other) >= moved(id);
            }
            if (ours || !theirs) intruders_.push_back(id);
            if (theirs || !ours) intruders_.push_back(other);
          });
    }
    std::erase_if(intruders_, [&](AgentId id) {
      if (!has_moved(id)) return true;
      PutBack(id, marks_[id]);
      put_back_.push_back(id);
      return false;
    });
  }
  return put_back_;
}

void OverlapResolver::PutBack(AgentId id, const Vec3& feet) {
  Motion& agent = crowd_.roster.motion(id);
  agent.body.feet = feet;
  agent.body.drift = {};  // Drift would repeat the overlap on every tick.
  agent.body.velocity = {};
  // The agent may have landed, or gone down with a lift, in the move that is undone.
  constexpr double kFooting = 0.002;
  const MoverSettings& body = crowd_.roster.profile(id).body;
  const Capsule padded = {feet, body.radius + body.skin, body.height + 2 * body.skin};
  if (!world_.Sweep(padded, {0, 0, -kFooting}, body.filter)) {
    agent.body.grounded = false;
    agent.body.support = {};
    agent.body.support_pose = {};
  }
  agent.speed = 0;
  // A fast body goes on through an agent that others keep from giving way.
  agent.stride = {.struck = agent.stride.struck, .run_over = agent.stride.struck};
  Track(id);
}

MoveResult OverlapResolver::WalkUpToOthers(AgentId id, Vec2 wanted_velocity, bool jump) {
  const MoverSettings& settings = crowd_.roster.profile(id).body;
  const double seconds = crowd_.settings.tick_seconds;
  MoverState& body = crowd_.roster.motion(id).body;
  const MoverState before = body;
  MoveResult result = Walk(world_, settings, wanted_velocity, jump, seconds, body);

  const SweptLeg step(settings, {before.feet, before.feet + result.moved});
  double free = kInfinity;
  crowd_.reservations.ForEachNear(
      before.feet.xy(), step.length + settings.radius, [&](AgentId other) {
        const Disc& disc = crowd_.reservations.body(other);
        if (other != id) free = std::min(free, step.DistanceTo(disc, Reservations::kGap));
      });
  if (free < step.length) {
    body = before;
    body.velocity = WithZ(step.heading * (free / seconds), before.velocity.z);
    result = Walk(world_, settings, body.velocity.xy(), jump, seconds, body);
  }

  const auto intrudes = [&] {
    bool found = false;
    ForEachIntrusion(
        id,
        [&](AgentId agent) { return agent == id ? before.feet : crowd_.roster[agent].body.feet; },
        [&](AgentId) { found = true; });
    return found;
  };
  if (intrudes()) {
    // An agent that has landed on another's head can still walk off.
    body.feet.z = before.feet.z;
    body.velocity.z = 0;
  }
  if (intrudes()) {
    PutBack(id, before.feet);
    return {.crushed = result.struck, .struck = result.struck};
  }
  Track(id);
  return result;
}

}  // namespace foothold::nav
