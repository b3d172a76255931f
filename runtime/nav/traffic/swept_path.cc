#include "runtime/nav/traffic/swept_path.h"

#include <algorithm>
#include <cmath>

namespace foothold::nav {
namespace {

// Uneven ground is taken in pieces, so that a ramp does not claim the floor that passes under it.
constexpr double kUnevenPiece = 0.5;
// How far a body may be from its link's course.
constexpr double kClimbingSway = 0.03;

}  // namespace

SweptLeg::SweptLeg(const MoverSettings& body, const Leg& leg)
    : start{leg.from.xy(), body.radius, std::min(leg.from.z, leg.to.z),
            std::max(leg.from.z, leg.to.z) + body.height},
      heading(Normalized(leg.to.xy() - leg.from.xy())),
      length(leg.length()),
      travel(leg.travel) {
  if (travel == Travel::kLink) start.radius += kClimbingSway;
}

Disc SweptLeg::At(double along) const {
  return {start.centre + heading * along, start.radius, start.bottom, start.top};
}

double SweptLeg::DistanceTo(const Disc& other, double gap) const {
  if (travel == Travel::kLink)
    return At(Nearest(other.centre)).IsWithin(gap, other) ? 0 : kInfinity;
  const Vec2 offset = other.centre - start.centre;
  const double ahead = Dot(offset, heading);
  const double aside = Cross(offset, heading);
  const double reach = start.radius + other.radius + gap;
  if (ahead < kTouchMargin || std::abs(aside) >= reach || !start.IsLevelWith(other))
    return kInfinity;
  const double distance = std::max(0.0, ahead - std::sqrt(reach * reach - aside * aside));
  return distance < length ? distance : kInfinity;
}

bool SweptLeg::PassesWithin(double gap, const SweptLeg& other) const {
  const auto passes_an_end = [&](const SweptLeg& leg, const SweptLeg& ends) {
    const auto passes = [&](const Disc& end) {
      return leg.At(leg.Nearest(end.centre)).IsWithin(gap, end);
    };
    return passes(ends.start) || passes(ends.At(ends.length));
  };
  const auto parts_the_ends = [](const SweptLeg& leg, const SweptLeg& ends) {
    const auto side = [&](Vec2 end) { return Cross(end - leg.start.centre, leg.heading); };
    return side(ends.start.centre) * side(ends.At(ends.length).centre) < 0;
  };
  const double reach = length + other.length + gap;
  return start.IsWithin(reach, other.start) &&
         (passes_an_end(*this, other) || passes_an_end(other, *this) ||
          (parts_the_ends(*this, other) && parts_the_ends(other, *this)));
}

double SweptLeg::Nearest(Vec2 point) const {
  return std::clamp(Dot(point - start.centre, heading), 0.0, length);
}

void SweptPath::Clear() {
  legs_.clear();
  length_ = 0;
}

void SweptPath::Append(const MoverSettings& body, const Path& path, double begin, double end) {
  end = std::min(end, path.length());
  while (begin < end) {
    const size_t index = path.SegmentAt(begin);
    const Path::Segment& segment = path.segments()[index];
    double until = segment.end;
    if (IsOnFoot(segment.leg.travel)) {
      const bool level = segment.lowest_mm == segment.highest_mm;
      until = std::min({until, end, level ? kInfinity : begin + kUnevenPiece});
    }
    Leg leg = path.Part(index, begin, until);
    if (leg.travel == Travel::kDrop) leg.from.z = segment.leg.from.z;
    length_ += legs_.emplace_back(body, leg).length;
    begin = until;
  }
}

void SweptPath::AppendWalk(const MoverSettings& body, const Route& route) {
  for (size_t i = 1; i < route.size(); ++i)
    length_ += legs_.emplace_back(body, LegTo(route, i)).length;
}

void SweptPath::AppendCourse(const MoverSettings& body, std::span<const Vec3> course) {
  for (size_t i = 1; i < course.size(); ++i)
    length_ += legs_.emplace_back(body, Leg{course[i - 1], course[i], Travel::kLink}).length;
}

bool SweptPath::PassesWithin(double gap, const Disc& disc) const {
  return std::ranges::any_of(legs_, [&](const SweptLeg& swept) {
    return swept.At(swept.Nearest(disc.centre)).IsWithin(gap, disc);
  });
}

double SweptPath::DistanceTo(const SweptPath& other, double gap) const {
  constexpr double kStep = 0.05;
  double begin = 0;
  for (const SweptLeg& swept : legs_) {
    if (!IsOnFoot(swept.travel)) break;
    const auto touches = [&](const SweptLeg& leg) { return leg.PassesWithin(gap, swept); };
    const int steps =
        std::ranges::any_of(other.legs_, touches) ? Floor(swept.length / kStep) + 1 : 0;
    for (int i = 0; i < steps; ++i) {
      if (other.PassesWithin(gap, swept.At(swept.length * (i + 1) / steps)))
        return begin + swept.length * i / steps;
    }
    begin += swept.length;
  }
  return kInfinity;
}

bool SweptPath::Approaches(Vec2 point) const {
  constexpr double kNoticeable = 0.01;
  return std::ranges::any_of(legs_, [&](const SweptLeg& swept) {
    return Distance(swept.At(swept.Nearest(point)).centre, point) + kNoticeable <
           Distance(legs_.front().start.centre, point);
  });
}

}  // namespace foothold::nav
