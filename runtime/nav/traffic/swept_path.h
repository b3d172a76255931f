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

// A body's straight move. All along it, it takes up every height that it has at either end.
struct SweptLeg {
  SweptLeg(const MoverSettings& body, const Leg& leg);

  Disc At(double along) const;
  // How far it goes before it comes within `gap` of `other`, or infinity. Moving away is free,
  // except in a climb, which cannot stop and so does not begin.
  double DistanceTo(const Disc& other, double gap) const;
  // How far along it comes nearest to `point`.
  double Nearest(Vec2 point) const;

  Disc start;
  Vec2 heading;
  double length;
  Travel travel;
};

// Stretches that follow one another.
class SweptPath {
 public:
  // With room for a few corners, so that walking round them allocates nothing.
  SweptPath() { legs_.reserve(8); }

  const std::vector<SweptLeg>& legs() const { return legs_; }
  double length() const { return length_; }
  bool empty() const { return legs_.empty(); }

  void Clear();
  // Appends the part of a path between two places, with no link in it. A drop is never cut short.
  void Append(const MoverSettings& body, const Path& path, double begin, double end);
  // Appends a climb or a fall through these places.
  void AppendCourse(const MoverSettings& body, std::span<const Vec3> course);

  bool PassesWithin(double gap, const Disc& disc) const;
  // Whether it will come nearer to `point` than it is at its start.
  bool Approaches(Vec2 point) const;

 private:
  std::vector<SweptLeg> legs_;
  double length_ = 0;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_TRAFFIC_SWEPT_PATH_H_
