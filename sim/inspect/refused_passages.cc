#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <utility>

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

// Measures the straight way between two standing points with the real shapes.
class Passage {
 public:
  Passage(const Subject& subject, const Vec3& from, const Vec3& to)
      : subject_(subject), body_(subject.profile().body), from_(from), to_(to) {}

  // What a thin rod meets at knee height. Where it meets nothing, there is an opening.
  std::optional<Hit> Wall() const { return Sweep(kPassageStride, 2 * kPassageStride); }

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
    const double tall = body_.height + body_.skin;
    if (const auto [headroom, name] = Headroom(); headroom < tall) {
      return {"too_low_ceiling",
              "",
              headroom,
              tall,
              name,
              std::format("{:.2f} m of headroom; the body needs {:.2f}", headroom, tall)};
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
  std::optional<Hit> Sweep(double radius, double height) const {
    return subject_.world().Sweep({from_ + kUp * body_.step_height, radius, height}, to_ - from_,
                                  body_.filter);
  }
  std::optional<Hit> Ray(const Vec3& origin, const Vec3& motion) const {
    return subject_.world().Raycast(origin, motion, body_.filter);
  }

  // Calls visit(point) for points a stride apart, at the height of a step.
  template <typename Visit>
  void ForEachStride(Visit visit) const {
    const Vec3 way = Normalized(to_ - from_) * kPassageStride;
    const int strides = nav::Floor(Distance(from_, to_) / kPassageStride);
    for (int stride = 0; stride <= strides; ++stride)
      visit(from_ + way * stride + kUp * (body_.step_height + kPassageStride));
  }

  double GapInFloor() const {
    double gap = 0;
    ForEachStride([&](const Vec3& point) {
      if (!Ray(point, kUp * (-2 * body_.step_height - kPassageStride))) gap += kPassageStride;
    });
    return gap;
  }

  // With the name of what is overhead.
  std::pair<double, std::string> Headroom() const {
    std::pair<double, std::string> least = {kInfinity, ""};
    ForEachStride([&](const Vec3& point) {
      const std::optional<Hit> ceiling = Ray(point, kUp * body_.height);
      const std::optional<Hit> floor = ceiling ? Ray(point, kUp * -body_.height) : std::nullopt;
      if (floor && ceiling->point.z - floor->point.z < least.first)
        least = {ceiling->point.z - floor->point.z, subject_.NameOf(ceiling->body)};
    });
    return least;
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
  Vec3 from_;
  Vec3 to_;
};

// The first standing point at about the same height along `step`, if it is of another region.
std::optional<nav::Location> OtherRegionAhead(const Subject& subject, const Regions& regions,
                                              nav::Location from, nav::Cell step) {
  const nav::NavMap& map = subject.map();
  const int32_t floor_mm = map.surface(from)->floor_mm;
  const double stride = nav::Span({}, step) * map.grid().cell_size;
  const int steps = nav::Floor((kLongestPassage + 2 * subject.profile().footprint()) / stride) + 1;
  for (int ahead = 1; ahead <= steps; ++ahead) {
    for (nav::Location at = {from.cell + step * ahead}; const nav::Surface* floor = map.surface(at);
         ++at.layer) {
      if (regions.Of(at) == reports::kNoRegion ||
          std::abs(floor->floor_mm - floor_mm) > map.walk_limits(subject.id()).step_mm)
        continue;
      return regions.Of(at) != regions.Of(from) ? std::optional(at) : std::nullopt;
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
        const std::optional<nav::Location> other =
            OtherRegionAhead(subject, regions, at, nav::kSteps[direction]);
        if (!other) continue;
        const Vec3 from = map.StandingPoint(subject.id(), at);
        const Vec3 to = map.StandingPoint(subject.id(), *other);
        const Passage passage(subject, from, to);
        const bool shut = passage.Wall().has_value();
        const auto is_same = [&](size_t index) {
          return refused[index].from_region == regions.Of(at) &&
                 refused[index].to_region == regions.Of(*other);
        };
        const Vec3 middle = Lerp(from, to, 0.5);
        if (shut ? !walls || first == 1 : std::ranges::any_of(openings.Near(middle), is_same))
          continue;
        if (!shut) openings.Add(middle, refused.size());
        const ReasonRecord reason = passage.WhyNot();
        refused.push_back({.kind = "passage",
                           .places = {{from, to}},
                           .from_region = regions.Of(at),
                           .to_region = regions.Of(*other),
                           .reasons = {reason},
                           .text = reason.text});
      }
    });
  }
  return refused;
}

}  // namespace foothold::sim
