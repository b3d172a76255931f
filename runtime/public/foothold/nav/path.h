// The path that an agent follows, and the check of whether it is still valid.
#ifndef FOOTHOLD_NAV_PATH_H_
#define FOOTHOLD_NAV_PATH_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/core/tick.h"
#include "foothold/nav/sweeper.h"

namespace foothold::nav {

// An agent's index in its navigator's lists. A NavWorld gives a removed agent's index to a later
// agent, after dropping the removed agent's path. A simulation never does.
using AgentId = uint32_t;

struct Waypoint {
  Vec3 position;
  Travel travel = Travel::kWalk;  // How the waypoint is reached.
  LinkRef link;

  void Persist(Archive& archive) {
    archive.Field("position", position).Field("travel", travel).Field("link", link);
  }
};
using Route = std::vector<Waypoint>;

inline Leg LegTo(const Route& route, size_t index) {
  return {route[index - 1].position, route[index].position, route[index].travel, route[index].link};
}

// The versions that a request was made for. Its result carries the same stamp.
struct Stamp {
  uint64_t request = 0;
  uint64_t map_version = 0;
  uint64_t goal_generation = 0;
  uint64_t profile_version = 0;

  void Persist(Archive& archive) {
    archive.Field("request", request).Field("map_version", map_version);
    archive.Field("goal_generation", goal_generation).Field("profile_version", profile_version);
  }
};

struct Hazard {
  enum class Kind : uint8_t { kBlocked, kBrokenLink, kCostlier };

  Kind kind = Kind::kBlocked;
  double at = 0;  // Along the path.

  void Persist(Archive& archive) { archive.Field("kind", kind).Field("at", at); }
};

// A place on a path is its horizontal distance from the start. A link counts with the length of its
// course, and an agent's place is never inside a link. Only one thread at a time may read a path.
class Path {
 public:
  struct Segment {
    Leg leg;
    double begin = 0;
    double end = 0;
    int32_t lowest_mm = 0;  // The range of the floor's heights under the footprint.
    int32_t highest_mm = 0;

    bool is_link() const { return leg.travel == Travel::kLink; }
    void Persist(Archive& archive);
  };

  // The floor and cost under the centre line from `begin` on, as they were when the path was made.
  struct Ground {
    double begin = 0;
    int32_t floor_mm = 0;
    double cost = 1;

    void Persist(Archive& archive);
  };

  // Returns nullopt unless the route has some length, and every leg is clear on `map`.
  static std::optional<Path> Make(const NavMap& map, ProfileId profile, const Route& route,
                                  const Stamp& stamp, Tick tick, Sweeper& sweeper);

  ProfileId profile() const { return profile_; }
  const Stamp& stamp() const { return stamp_; }
  Tick applied_at() const { return applied_at_; }
  std::span<const Segment> segments() const { return segments_; }
  double length() const { return length_; }

  // At a waypoint, the segment that begins there.
  size_t SegmentAt(double along) const {
    const Segment& latest = segments_[latest_];
    return latest.begin <= along && along < latest.end ? latest_ : FindSegment(along);
  }
  const Ground& GroundAt(double along) const;
  Vec3 PointAt(double along) const;
  // The first link that ends after `along`, or null.
  const Segment* NextLink(double along) const { return has_links_ ? FindLink(along) : nullptr; }
  // Where the next link begins, or else the path's end.
  double EndOfWalk(double along) const {
    const Segment* link = NextLink(along);
    return link != nullptr ? link->begin : length();
  }

  // The part of a segment between two places, which must overlap it. A link is returned whole.
  Leg Part(size_t segment, double begin, double end) const;
  // Calls visit(leg, where it begins) for the parts between two places, until it returns false.
  template <typename Visit>
  void ForEachLeg(double begin, double end, Visit visit) const {
    for (size_t i = SegmentAt(begin); i < segments_.size(); ++i) {
      const double from = std::max(begin, segments_[i].begin);
      if (from >= std::min(end, segments_[i].end) || !visit(Part(i, begin, end), from)) return;
    }
  }
  Route Between(double begin, double end) const;

  // From now on, a rise in the cost of a cell is no hazard to this path.
  void IgnoreCosts();

  void Persist(Archive& archive);

 private:
  size_t FindSegment(double along) const;
  const Segment* FindLink(double along) const;
  void PersistFields(Archive& archive);
  void Summarise();
  // Each requires that `sweeper` has just found the leg clear.
  void AddLink(const NavMap& map, const Leg& leg, const Sweep& sweep);
  void AddWalk(const NavMap& map, const Leg& leg, const Sweep& sweep, const Sweeper& sweeper);

  ProfileId profile_ = 0;
  Stamp stamp_;
  Tick applied_at_ = 0;
  std::vector<Segment> segments_;
  std::vector<Ground> ground_;

  // Cached here because every tick reads them, and the vectors would miss the CPU's cache.
  double length_ = 0;
  bool has_links_ = false;
  std::optional<double> only_floor_;  // In metres, if the ground is the same all the way.
  mutable size_t latest_ = 0;         // The segment found last.
  std::optional<uint64_t> digest_;    // A path never changes, so it is hashed only once.
};

struct Verdict {
  std::optional<Hazard> hazard;  // The first one.
  int64_t cells = 0;             // The cells that were checked.
};

// Checks what is left of a path after `progress`, up to `end`, against the map as it is now.
Verdict CheckRemainder(const NavMap& map, const Path& path, double progress, Sweeper& sweeper,
                       double end = kInfinity);

// Where an agent is on its path, if it has one.
struct Journey {
  std::optional<Path> path;
  double progress = 0;

  void Persist(Archive& archive);
};

// Is told what becomes of agents' paths. A path is always dropped before the next is applied.
class PathObserver {
 public:
  virtual ~PathObserver() = default;

  virtual void OnApplied(AgentId agent, const Path& path) = 0;
  virtual void OnDropped(AgentId agent) = 0;
  // The guard or the mover has stopped the agent at an obstacle on its path.
  virtual void OnStopped(AgentId /*agent*/) {}
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_PATH_H_
