// The rules that involve several fields of hinges, loops, movers and the kinds of churn.
#include <format>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "foothold/core/vec.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {
namespace {

constexpr double kShortestDirection = 1e-6;

Vec3 PointIn(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }

Status CheckHinge(const v1::Hinge& hinge, const std::string& path, const Document& document) {
  if (!hinge.has_position())
    return document.Fail("missing_field", path, "needs a position, which is a point on its axis");
  if (hinge.to_degrees() == 0)
    return document.Fail("missing_field", path, "needs an angle other than 0 in to_degrees");
  if (hinge.has_axis() && Length(PointIn(hinge.axis())) < kShortestDirection)
    return document.Fail("invalid_value", path + ".axis", "must be a direction, not zero");
  if (!hinge.swings() && (hinge.rest_seconds() > 0 || hinge.has_return_rest_seconds()))
    return document.Fail("missing_field", path, "has a rest, so it needs swings: true");
  return {};
}

Status CheckLoop(const v1::Body& body, const std::string& path, const Document& document) {
  const auto& stops = body.loop().stops();
  if (stops.size() < 2)
    return document.Fail("missing_field", path + ".loop", "needs at least two stops");
  for (int i = 0; i < stops.size(); ++i) {
    if (!stops[i].has_position())
      return document.Fail("missing_field", ItemPath(path + ".loop.stops", i), "needs a position");
  }
  if (!body.has_position() || PointIn(body.position()) == PointIn(stops[0].position())) return {};
  return document.Fail("invalid_value", path + ".position",
                       "a body with a loop begins at its first stop; leave out the position, or "
                       "make it the first stop");
}

Status CheckCourse(const v1::Body& body, const std::string& path, const Document& document) {
  if (body.motion() == v1::Body::DYNAMIC) {
    return document.Fail("invalid_value", path + ".motion",
                         "a body with a hinge or a loop is KINEMATIC");
  }
  const bool glides = PointIn(body.velocity()) != Vec3{};
  if (glides || body.yaw_degrees_per_second() != 0) {
    return document.Fail("invalid_value", path + (glides ? ".velocity" : ".yaw_degrees_per_second"),
                         "a body with a hinge or a loop has no velocity of its own");
  }
  return body.has_hinge() ? CheckHinge(body.hinge(), path + ".hinge", document)
                          : CheckLoop(body, path, document);
}

Status CheckCourses(const v1::Scenario& spec, const Document& document) {
  std::set<std::string_view> names;
  for (int i = 0; i < spec.world().bodies_size(); ++i) {
    const v1::Body& body = spec.world().bodies(i);
    if (!body.has_hinge() && !body.has_loop()) continue;
    FOOTHOLD_RETURN_IF_ERROR(CheckCourse(body, ItemPath("world.bodies", i), document));
    names.insert(body.name());
  }
  for (int i = 0; i < spec.events_size(); ++i) {
    const std::string& name = spec.events(i).move().body();
    if (!names.contains(name)) continue;
    return document.Fail("invalid_value", ItemPath("events", i) + ".move.body",
                         Quoted(name) + " has a hinge or a loop, so no event can move it");
  }
  return {};
}

// Null if the waypoints suit the movers.
const char* FaultInWaypoints(const v1::Movers& movers) {
  const auto& points = movers.waypoints();
  if (movers.has_tracks()) return points.empty() ? nullptr : "movers with tracks have no waypoints";
  if (movers.pattern() == v1::Movers::PATROL)
    return points.size() >= 2 ? nullptr : "PATROL needs at least two waypoints";
  if (points.empty()) return nullptr;
  if (movers.pattern() == v1::Movers::WANDER)
    return points.size() >= 2 ? nullptr : "WANDER needs at least two waypoints, or none";
  return points.size() == 2 &&
                 Distance(PointIn(points[0]).xy(), PointIn(points[1]).xy()) >= kShortestDirection
             ? nullptr
             : "STRAIGHT needs two waypoints that differ in x or y, or none";
}

Status CheckMovers(const v1::Movers& movers, const std::string& path, const Document& document) {
  if (const char* fault = FaultInWaypoints(movers))
    return document.Fail("invalid_value", path + ".waypoints", fault);
  if (!movers.has_box()) return {};
  const Range sizes = RangeOf(*v1::Movers::descriptor()->FindFieldByName("height"));
  const v1::Vec3& box = movers.box();
  for (const auto& [axis, extent] : {std::pair{'x', box.x()}, {'y', box.y()}, {'z', box.z()}}) {
    if (extent >= sizes.low && extent <= sizes.high) continue;
    return document.Fail("invalid_value", std::format("{}.box.{}", path, axis),
                         std::format("must be from {} to {}, not {}", Decimal(sizes.low),
                                     Decimal(sizes.high), Decimal(extent)));
  }
  return {};
}

Status CheckChurnKinds(const v1::Churn& churn, const Document& document) {
  double shares = 0;
  for (int i = 0; i < churn.kinds_size(); ++i) {
    if (churn.kinds(i).name().empty())
      return document.Fail("missing_field", ItemPath("churn.kinds", i), "needs a name");
    shares += churn.kinds(i).share();
  }
  if (churn.kinds().empty() || shares > 0) return {};
  return document.Fail("missing_field", "churn.kinds", "needs a kind with a share above 0");
}

}  // namespace

Status CheckMotion(const v1::Scenario& spec, const Document& document) {
  FOOTHOLD_RETURN_IF_ERROR(CheckCourses(spec, document));
  for (int i = 0; i < spec.movers_size(); ++i)
    FOOTHOLD_RETURN_IF_ERROR(CheckMovers(spec.movers(i), ItemPath("movers", i), document));
  return CheckChurnKinds(spec.churn(), document);
}

}  // namespace foothold::scenarios
