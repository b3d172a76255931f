#include "sim/python/native/learning/features.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <string_view>
#include <utility>

namespace foothold::python {
namespace {

// Gymnasium wants finite bounds.
constexpr double kLargestFeature = 10000;

struct FeatureRange {
  double low;
  double high;
};
constexpr FeatureRange kYesOrNo = {0, 1};
constexpr FeatureRange kAmount = {0, kLargestFeature};
constexpr FeatureRange kSigned = {-kLargestFeature, kLargestFeature};

// An obstacle from the agent's place, as it faces along its path.
struct Sighting {
  const nav::Obstacle& obstacle;
  const Predicament& agent;
  Vec3 feet;
  Vec2 ahead;
  double gap = 0;  // From the hazard.

  Vec2 left() const { return {-ahead.y, ahead.x}; }
  Vec2 offset() const { return ((obstacle.extent.min + obstacle.extent.max) / 2 - feet).xy(); }
  double SizeAlong(Vec2 axis) const {
    const Vec3 size = obstacle.extent.max - obstacle.extent.min;
    return std::abs(axis.x) * size.x + std::abs(axis.y) * size.y;
  }
};

template <typename Subject>
struct Gauge {
  std::string_view name;
  FeatureRange range;
  double (*read)(const Subject&);

  double Read(const Subject& subject) const {
    return std::clamp(read(subject), range.low, range.high);
  }
};

double OneIf(bool condition) { return condition ? 1 : 0; }
double InSeconds(const Predicament& p, Tick ticks) {
  return static_cast<double>(ticks) * p.tick_seconds;
}
double DistanceLeft(const Predicament& p) { return p.journey.path->length() - p.journey.progress; }

constexpr auto kAgentGauges = std::to_array<Gauge<Predicament>>({
    {"hazard_distance", kAmount, [](auto& p) { return p.hazard.at - p.journey.progress; }},
    {"distance_left", kAmount, DistanceLeft},
    {"speed", kAmount, [](auto& p) { return p.speed; }},
    {"costlier", kYesOrNo,
     [](auto& p) { return OneIf(p.hazard.kind == nav::Hazard::Kind::kCostlier); }},
    {"broken_link", kYesOrNo,
     [](auto& p) { return OneIf(p.hazard.kind == nav::Hazard::Kind::kBrokenLink); }},
    {"waiting", kYesOrNo, [](auto& p) { return OneIf(p.waiting); }},
    {"seconds_waited", kAmount, [](auto& p) { return InSeconds(p, p.waited_ticks); }},
    {"seconds_invalid", kAmount, [](auto& p) { return InSeconds(p, p.invalid_ticks); }},
    {"seconds_run", kAmount, [](auto& p) { return InSeconds(p, p.now); }},
});

constexpr auto kDetourGauges = std::to_array<Gauge<Predicament>>({
    {"detour", kSigned, [](auto& p) { return p.way_round ? *p.way_round - DistanceLeft(p) : 0.0; }},
    {"no_way_round", kYesOrNo, [](auto& p) { return OneIf(!p.way_round); }},
});

constexpr auto kObstacleGauges = std::to_array<Gauge<Sighting>>({
    {"present", kYesOrNo, [](auto&) { return 1.0; }},
    {"gap", kAmount, [](auto& s) { return s.gap; }},
    {"ahead", kSigned, [](auto& s) { return Dot(s.offset(), s.ahead); }},
    {"left", kSigned, [](auto& s) { return Dot(s.offset(), s.left()); }},
    {"up", kSigned, [](auto& s) { return s.obstacle.extent.min.z - s.feet.z; }},
    {"length", kAmount, [](auto& s) { return s.SizeAlong(s.ahead); }},
    {"width", kAmount, [](auto& s) { return s.SizeAlong(s.left()); }},
    {"height", kAmount, [](auto& s) { return s.obstacle.extent.max.z - s.obstacle.extent.min.z; }},
    {"velocity_ahead", kSigned, [](auto& s) { return Dot(s.obstacle.velocity.xy(), s.ahead); }},
    {"velocity_left", kSigned, [](auto& s) { return Dot(s.obstacle.velocity.xy(), s.left()); }},
    {"velocity_up", kSigned, [](auto& s) { return s.obstacle.velocity.z; }},
    {"age_seconds", kAmount,
     [](auto& s) { return InSeconds(s.agent, s.obstacle.age(s.agent.now)); }},
});

Vec2 HeadingOn(const nav::Journey& journey) {
  const nav::Leg& leg = journey.path->segments()[journey.path->SegmentAt(journey.progress)].leg;
  const Vec2 step = (leg.to - leg.from).xy();
  return step == Vec2{} ? Vec2{1, 0} : Normalized(step);  // A ladder has no heading.
}

// Pairs of a distance and an index, nearest first.
std::vector<std::pair<double, size_t>> NearestObstacles(std::span<const nav::Obstacle> obstacles,
                                                        const Vec3& point, size_t most) {
  std::vector<std::pair<double, size_t>> nearest;
  nearest.reserve(obstacles.size());
  for (size_t i = 0; i < obstacles.size(); ++i) {
    const Aabb& extent = obstacles[i].extent;
    nearest.emplace_back(Distance(point, Max(extent.min, Min(point, extent.max))), i);
  }
  const auto kept = static_cast<ptrdiff_t>(std::min(most, nearest.size()));
  std::ranges::partial_sort(nearest, nearest.begin() + kept);
  nearest.resize(kept);
  return nearest;
}

}  // namespace

std::vector<Feature> ListFeatures(const FeatureChoice& choice) {
  std::vector<Feature> features;
  const auto add = [&](const std::string& prefix, const auto& gauges) {
    for (const auto& gauge : gauges)
      features.push_back({prefix + std::string(gauge.name), gauge.range.low, gauge.range.high});
  };
  add("", kAgentGauges);
  if (choice.detours) add("", kDetourGauges);
  for (size_t i = 0; i < choice.obstacles; ++i) {
    add(std::format("obstacle{}.", i), kObstacleGauges);
    for (const std::string& kind : choice.kinds)
      features.push_back({std::format("obstacle{}.is_{}", i, kind), kYesOrNo.low, kYesOrNo.high});
  }
  return features;
}

std::vector<double> MeasureFeatures(const FeatureChoice& choice, const Predicament& predicament) {
  const size_t of_agent = kAgentGauges.size() + (choice.detours ? kDetourGauges.size() : 0);
  std::vector<double> values(of_agent +
                             choice.obstacles * (kObstacleGauges.size() + choice.kinds.size()));
  auto next = values.begin();
  const auto read = [&](const auto& gauges, const auto& subject) {
    for (const auto& gauge : gauges) *next++ = gauge.Read(subject);
  };
  read(kAgentGauges, predicament);
  if (choice.detours) read(kDetourGauges, predicament);

  const auto& [path, progress] = predicament.journey;
  const Vec3 feet = path->PointAt(progress);
  const Vec2 ahead = HeadingOn(predicament.journey);
  for (const auto& [gap, index] : NearestObstacles(
           predicament.obstacles, path->PointAt(predicament.hazard.at), choice.obstacles)) {
    const nav::Obstacle& obstacle = predicament.obstacles[index];
    read(kObstacleGauges, Sighting{obstacle, predicament, feet, ahead, gap});
    for (const std::string& kind : choice.kinds) *next++ = obstacle.kind == kind ? 1 : 0;
  }
  return values;
}

}  // namespace foothold::python
