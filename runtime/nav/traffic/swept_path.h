// Where a solid agent is about to go, as the others see it.
#ifndef FOOTHOLD_RUNTIME_NAV_TRAFFIC_SWEPT_PATH_H_
#define FOOTHOLD_RUNTIME_NAV_TRAFFIC_SWEPT_PATH_H_

#include <span>
#include <vector>

#include "foothold/nav/path.h"

namespace foothold::nav {

// The room that a body takes at one place: an upright cylinder.
struct Disc {
  Vec2 centre;
  double radius = 0;
  double bottom = 0;
  double top = 0;

  static Disc Of(const MoverSettings& body, const Vec3& feet) {
    return {feet.xy(), body.radius, feet.z, feet.z + body.height};
  }
  bool IsLevelWith(const Disc& other) const { return bottom < other.top && other.bottom < top; }
  bool IsWithin(double gap, const Disc& other) const {
    return IsLevelWith(other) && Distance(centre, other.centre) < radius + other.radius + gap;
  }
  void Persist(Archive& archive) {
    archive.Field("centre", centre).Field("radius", radius);
    archive.Field("bottom", bottom).Field("top", top);
  }
};

// The volume that a body sweeps along one leg. It spans the heights of both ends throughout.
struct SweptLeg {
  SweptLeg(const MoverSettings& body, const Leg& leg);

  Disc At(double along) const;
  // How far the body goes before it comes within `gap` of `other`, or infinity. A walk may move
  // away from a disc that it starts beside. A climb cannot stop, so any contact gives 0.
  double DistanceTo(const Disc& other, double gap) const;
  // Whether the two volumes come within `gap` of each other anywhere.
  bool PassesWithin(double gap, const SweptLeg& other) const;
  // The distance along the leg that is nearest to `point`.
  double Nearest(Vec2 point) const;

  Disc start;
  Vec2 heading;
  double length;
  Travel travel;
};

class SweptPath {
 public:
  // Reserves a few legs, so that walking round corners allocates nothing.
  SweptPath() { legs_.reserve(8); }

  const std::vector<SweptLeg>& legs() const { return legs_; }
  double length() const { return length_; }
  bool empty() const { return legs_.empty(); }

  void Clear();
  // Appends the part of a path between two places, with no link in it. A drop is never cut short.
  void Append(const MoverSettings& body, const Path& path, double begin, double end);
  // Requires a route with no drop or link.
  void AppendWalk(const MoverSettings& body, const Route& route);
  // Appends a climb or a fall through these places.
  void AppendCourse(const MoverSettings& body, std::span<const Vec3> course);

  bool PassesWithin(double gap, const Disc& disc) const;
  // How far the body can walk and stay `gap` away from all of `other`, or infinity. The result may
  // be up to 5 cm too short. Looks no farther than a drop or a link, where the body could not stop.
  double DistanceTo(const SweptPath& other, double gap) const;
  // Whether the body will come nearer to `point` than it is at the start.
  bool Approaches(Vec2 point) const;

 private:
  std::vector<SweptLeg> legs_;
  double length_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_SWEPT_PATH_H_
