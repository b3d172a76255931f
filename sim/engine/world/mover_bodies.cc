#include "sim/engine/world/mover_bodies.h"

#include <format>
#include <string>

#include "scenarios/loading/tracks.h"
#include "scenarios/tracks/track_file.h"
#include "sim/engine/translation.h"

namespace foothold::sim {
namespace {

PosedShape ShapeOfMovers(const v1::Movers& spec) {
  if (spec.has_box()) return {BoxShape{ToVec3(spec.box()) / 2}, {{0, 0, spec.box().z() / 2}}};
  return {CylinderShape{spec.radius(), spec.height() / 2}, {{0, 0, spec.height() / 2}}};
}

}  // namespace

std::vector<BodyDefinition> MoverBodies(const scenarios::Scenario& scenario) {
  std::vector<BodyDefinition> bodies;
  for (int group = 0; group < scenario.spec.movers_size(); ++group) {
    const v1::Movers& spec = scenario.spec.movers(group);
    for (size_t number = 0; number < CountMovers(scenario, group); ++number) {
      bodies.push_back({.name = std::format("{} {}.{}", spec.kind(), group, number),
                        .shapes = {ShapeOfMovers(spec)},
                        .motion = Motion::kKinematic,
                        .absent = true,
                        .kind = spec.kind(),
                        .guided = true});
    }
  }
  return bodies;
}

std::optional<Aabb> BoundsOfGivenWays(const scenarios::Scenario& scenario) {
  std::optional<Aabb> bounds;
  const auto cover = [&](const Vec3& point) {
    bounds = Union(bounds.value_or(Aabb{point, point}), {point, point});
  };
  for (int group = 0; group < scenario.spec.movers_size(); ++group) {
    const v1::Movers& spec = scenario.spec.movers(group);
    for (const v1::Vec3& waypoint : spec.waypoints()) cover(ToVec3(waypoint));
    if (!scenario.tracks[group]) continue;
    for (const scenarios::Track& track : *scenario.tracks[group]) {
      for (const scenarios::Track::Point& point : track.points)
        cover(WithZ(point.place, 0) + ToVec3(spec.tracks().offset()));
    }
  }
  return bounds;
}

}  // namespace foothold::sim
