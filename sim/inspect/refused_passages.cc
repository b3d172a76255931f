#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/climbing/directions.h"
#include "sim/inspect/place_index.h"
#include "sim/inspect/reasons.h"
#include "sim/inspect/refused.h"

namespace foothold::sim {
namespace {

using climbing::kUp;
using reports::ReasonRecord;

// In metres: the longest passage, beyond the body's own width, and how finely one is measured.
constexpr double kLongestPassage = 3;
constexpr double kPassageStride = 0.02;

// The feet's places on the way between two standing points: just those two if they are at about
// one height, and otherwise one for each stride. Empty if no walkable floor leads from one height
// to the other.
std::vector<Vec3> CourseBetween(const Subject& subject, const Vec3& from, const Vec3& to) {
  const MoverSettings& body = subject.profile().body;
  if (std::abs(nav::Millimetres(to.z - from.z)) <= nav::Millimetres(body.step_height))
    return {from, to};
  const double least_normal_z = Cos(body.max_slope_radians);
  const int strides = nav::Floor(Distance(from.xy(), to.xy()) / LeastTread(body)) + 1;
  std::vector<Vec3> course = {from};
  for (int stride = 1; stride <= strides; ++stride) {
    const Vec2 place = Lerp(from.xy(), to.xy(), static_cast<double>(stride) / strides);
    const std::optional<Hit> floor =
        subject.world().Raycast(WithZ(place, course.back().z + body.step_height),
                                kUp * (-2 * body.step_height), body.filter);
    if (!floor || floor->fraction == 0 || floor->normal.z < least_normal_z) return {};
    course.push_back(floor->point);
  }
  if (std::abs(course.back().z - to.z) > body.step_height) return {};
  return course;
}

// Measures a course with the real shapes.
class Passage {
 public:
  Passage(const Subject& subject, std::vector<Vec3> course)
      : subject_(subject), body_(subject.profile().body), course_(std::move(course)) {}

  // What a thin rod meets at knee height. Where it meets nothing, there is an opening.
  std::optional<Hit> Wall() const {
    std::optional<Hit> wall;
    for (size_t i = 1; i < course_.size() && !wall; ++i) {
      wall = subject_.world().Sweep(
          {course_[i - 1] + kUp * body_.step_height, kPassageStride, 2 * kPassageStride},
          course_[i] - course_[i - 1], body_.filter);
    }
    return wall;
  }

  ReasonRecord WhyNot() const {
    if (const std::optional<Hit> wall = Wall()) {
      const std::string name = subject_.NameOf(wall->body);
      return {.code = "blocked",
              .blocker = name,
              .text = BlockerText(name, wall->normal) + " is in the way"};
    }
    if (const double gap = GapInFloor(); gap > 0) {
      return {
          "gap",
          "",
          gap,
          std::nullopt,
          "",
          std::format("a gap of {:.2f} m in the floor; only an anchor graph leads over one", gap)};
    }
    if (const auto [found, needed, overhead] = TightestHeadroom(); found < needed) {
      return {"too_low_ceiling",
              "",
              found,
              needed,
              subject_.NameOf(overhead),
              std::format("{:.2f} m of headroom; the body needs {:.2f}", found, needed)};
    }
    const double wide = 2 * subject_.profile().footprint();
    if (const double width = Width(); width < wide) {
      return {"too_narrow", "", width,
              wide,         "", std::format("{:.2f} m wide; the body needs {:.2f}", width, wide)};
    }
    return {.code = "too_tight",
            .text = "the map has no way here: it is uneven, or has less than 0.14 m to spare"};
  }

 private:
  struct Headroom {
    double found = kInfinity;
    double needed = 0;
    BodyHandle overhead;
  };

  std::optional<Hit> Ray(const Vec3& origin, const Vec3& motion) const {
    return subject_.world().Raycast(origin, motion, body_.filter);
  }

  // Calls visit(point) for points a stride apart, at the height of a step.
  template <typename Visit>
  void ForEachStride(Visit visit) const {
    for (size_t i = 1; i < course_.size(); ++i) {
      const Vec3& from = course_[i - 1];
      const Vec3 way = Normalized(course_[i] - from) * kPassageStride;
      const int strides = nav::Floor(Distance(from, course_[i]) / kPassageStride);
      for (int stride = 0; stride <= strides; ++stride)
        visit(from + way * stride + kUp * (body_.step_height + kPassageStride));
    }
  }

  double GapInFloor() const {
    double gap = 0;
    ForEachStride([&](const Vec3& point) {
      if (!Ray(point, kUp * (-2 * body_.step_height - kPassageStride))) gap += kPassageStride;
    });
    return gap;
  }

  Headroom TightestHeadroom() const {
    // A round end keeps farther from a slope, as measured straight up or down.
    const auto room_for = [&](const Hit& face) {
      const double upright = std::abs(face.normal.z);
      return upright < Cos(body_.max_slope_radians)
                 ? 0
                 : subject_.profile().footprint() * (1 / upright - 1);
    };
    Headroom tightest;
    ForEachStride([&](const Vec3& point) {
      const std::optional<Hit> ceiling = Ray(point, kUp * body_.height);
      const std::optional<Hit> floor = ceiling ? Ray(point, kUp * -body_.height) : std::nullopt;
      if (!floor) return;
      const Headroom here = {ceiling->point.z - floor->point.z,
                             body_.height + body_.skin + room_for(*floor) + room_for(*ceiling),
                             ceiling->body};
      if (here.found - here.needed < tightest.found - tightest.needed) tightest = here;
    });
    return tightest;
  }

  // The shortest level chord through any point of the way, low down and at the shoulders.
  double Width() const {
    constexpr int kAngles = 36;
    const double reach = 2 * subject_.profile().footprint();
    const auto chord = [&](const Vec3& point, Vec2 way) {
      const std::optional<Hit> left = Ray(point, WithZ(way * reach, 0));
      const std::optional<Hit> right = left ? Ray(point, WithZ(way * -reach, 0)) : std::nullopt;
      return right ? Distance(left->point, right->point) : kInfinity;
    };
    double least = kInfinity;
    ForEachStride([&](const Vec3& low) {
      const Vec3 high = low + kUp * (body_.height - body_.radius - body_.step_height);
      // The way need not run straight through the opening.
      for (int angle = 0; angle < kAngles; ++angle) {
        const Vec2 way = climbing::DirectionOf(kPi * angle / kAngles);
        least = std::min({least, chord(low, way), chord(high, way)});
      }
    });
    return least;
  }

  const Subject& subject_;
  const MoverSettings& body_;
  std::vector<Vec3> course_;
};

// The way to the first standing point along `step` that is at about the same height or that a slope
// or a stair leads to, if that is of another region.
struct WayAhead {
  int region = reports::kNoRegion;
  std::vector<Vec3> course;
};
std::optional<WayAhead> OtherRegionAhead(const Subject& subject, const Regions& regions,
                                         nav::Location from, nav::Cell step) {
  const nav::NavMap& map = subject.map();
  const nav::WalkLimits& limits = map.walk_limits(subject.id());
  const Vec3 feet = map.StandingPoint(subject.id(), from);
  const double stride = nav::Span({}, step) * map.grid().cell_size;
  const int steps = nav::Floor((kLongestPassage + 2 * subject.profile().footprint()) / stride) + 1;
  for (int ahead = 1; ahead <= steps; ++ahead) {
    for (nav::Location at = {from.cell + step * ahead}; const nav::Surface* floor = map.surface(at);
         ++at.layer) {
      const int32_t rise_mm = std::abs(floor->floor_mm - map.surface(from)->floor_mm);
      if (regions.Of(at) == reports::kNoRegion ||
          rise_mm > limits.step_mm + ahead * stride * limits.slope_permille)
        continue;
      std::vector<Vec3> course = CourseBetween(subject, feet, map.StandingPoint(subject.id(), at));
      if (course.empty()) continue;
      if (regions.Of(at) == regions.Of(from)) return std::nullopt;
      return WayAhead{regions.Of(at), std::move(course)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<reports::RefusedRecord> FindRefusedPassages(const Subject& subject,
                                                        const Regions& regions, bool walls) {
  const nav::NavMap& map = subject.map();
  std::vector<reports::RefusedRecord> refused;
  // The straight directions come first, since they cross most gaps by the shortest way.
  PlaceIndex openings(3 * subject.profile().footprint() + map.grid().cell_size);
  for (const int first : {0, 1}) {
    regions.ForEachStandingPoint([&](nav::Location at) {
      for (int direction = first; direction < nav::kDirections; direction += 2) {
        if (map.node(subject.id(), at).CanMove(direction)) continue;
        const std::optional<WayAhead> other =
            OtherRegionAhead(subject, regions, at, nav::kSteps[direction]);
        if (!other) continue;
        const Vec3 from = other->course.front();
        const Vec3 to = other->course.back();
        const Passage passage(subject, other->course);
        const bool shut = passage.Wall().has_value();
        const auto is_same = [&](size_t index) {
          return refused[index].from_region == regions.Of(at) &&
                 refused[index].to_region == other->region;
        };
        const Vec3 middle = Lerp(from, to, 0.5);
        if (shut ? !walls || first == 1 : std::ranges::any_of(openings.Near(middle), is_same))
          continue;
        if (!shut) openings.Add(middle, refused.size());
        const ReasonRecord reason = passage.WhyNot();
        refused.push_back({.kind = "passage",
                           .places = {{from, to}},
                           .from_region = regions.Of(at),
                           .to_region = other->region,
                           .reasons = {reason},
                           .text = reason.text});
      }
    });
  }
  return refused;
}

}  // namespace foothold::sim
