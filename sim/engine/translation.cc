#include "sim/engine/translation.h"

#include <algorithm>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/nav/grid.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/climbing_inputs.h"

namespace foothold::sim {
namespace {

Shape ToShape(const v1::Body& body) {
  switch (body.shape_case()) {
    case v1::Body::kSphereRadius:
      return SphereShape{body.sphere_radius()};
    case v1::Body::kCylinder:
      return CylinderShape{body.cylinder().radius(), body.cylinder().height() / 2};
    case v1::Body::kCapsule:
      return CapsuleShape{body.capsule().radius(),
                          body.capsule().height() / 2 - body.capsule().radius()};
    default:
      return BoxShape{ToVec3(body.box()) / 2};
  }
}

Schedule ToSchedule(const v1::Loop& loop) {
  const Vec3 first = ToVec3(loop.stops(0).position());
  Timetable timetable(first);
  for (const v1::Loop::Stop& stop : loop.stops()) {
    timetable.Go(ToVec3(stop.position()), loop.speed());
    timetable.Rest(stop.rest_seconds());
  }
  timetable.Go(first, loop.speed());
  timetable.Repeat();
  return {timetable, loop.start_seconds()};
}

Schedule ToSchedule(const v1::Hinge& hinge) {
  const double speed = Radians(hinge.degrees_per_second());
  Timetable angles;
  angles.Go({Radians(hinge.to_degrees()), 0, 0}, speed);
  if (hinge.swings()) {
    angles.Rest(hinge.rest_seconds());
    angles.Go({}, speed);
    angles.Rest(hinge.has_return_rest_seconds() ? hinge.return_rest_seconds()
                                                : hinge.rest_seconds());
    angles.Repeat();
  }
  return {angles, hinge.start_seconds(),
          hinge.has_axis() ? Normalized(ToVec3(hinge.axis())) : Vec3{0, 0, 1}};
}

MoverSettings ToMoverSettings(const scenarios::Scenario& scenario, const v1::Profile& profile) {
  MoverSettings body;
  if (profile.has_climbing())
    body = climbing::MoverSettingsOf(*scenario.climbing->profiles.at(profile.name()),
                                     ToCharacter(profile));
  // These are the climbing profile's too, without the rounding of float32.
  body.radius = profile.radius();
  body.height = profile.height();
  body.skin = profile.skin();
  body.step_height = profile.step_height();
  body.max_slope_radians = Radians(profile.max_slope_degrees());
  body.acceleration = profile.acceleration();
  body.braking = profile.braking();
  return body;
}

}  // namespace

nav::Profile ToProfile(const scenarios::Scenario& scenario, const v1::Profile& profile) {
  return {.body = ToMoverSettings(scenario, profile),
          .speed = profile.speed(),
          .max_drop = profile.max_drop(),
          .slope_cost = profile.slope_cost(),
          .turn_cost = profile.turn_cost()};
}

// The schema's enums have the runtime's order.
BodyDefinition ToBody(const v1::Body& body) {
  BodyDefinition definition = {
      .name = body.name(),
      .shapes = {{ToShape(body), {}}},
      .pose = {ToVec3(body.position()),
               Quat::FromYawPitchRoll(Radians(body.yaw_degrees()), Radians(body.pitch_degrees()),
                                      Radians(body.roll_degrees()))},
      .motion = static_cast<Motion>(body.motion()),
      .velocity = ToVec3(body.velocity()),
      .yaw_radians_per_second = Radians(body.yaw_degrees_per_second()),
      .absent = body.absent(),
      .traits = {.body_id = body.has_id() ? static_cast<int32_t>(body.id()) : kNoId,
                 .category_bits = body.has_category_bits() ? body.category_bits() : UINT32_MAX,
                 .mask_bits = body.has_mask_bits() ? body.mask_bits() : UINT32_MAX,
                 .tag = body.tag(),
                 .material = body.material()},
      .kind = body.kind()};
  if (body.has_loop()) {
    definition.schedule = ToSchedule(body.loop());
    definition.pose.position = definition.schedule->timetable.At(0);
  } else if (body.has_hinge()) {
    // The runtime forecasts that a body turns about its position.
    definition.schedule = ToSchedule(body.hinge());
    definition.pose.position = ToVec3(body.hinge().position());
    definition.shapes[0].pose.position = ToLocal(definition.pose, ToVec3(body.position()));
  }
  return definition;
}

BodyDefinition ToBody(const v1::Mesh& spec, std::shared_ptr<const TriangleMesh> mesh) {
  return {.name = spec.name(),
          .shapes = {{MeshShape{std::move(mesh)}, {}}},
          .pose = {ToVec3(spec.position()), Quat::FromYaw(Radians(spec.yaw_degrees()))},
          .absent = spec.absent()};
}

Ground ToGround(const v1::World& world) {
  if (world.ground() != v1::World::AUTO)
    return world.ground() == v1::World::PLANE ? Ground::kPlane : Ground::kNone;
  if (world.has_grid()) return Ground::kUnlessModelHasPlane;
  return world.meshes().empty() ? Ground::kUnlessModelHasFloor : Ground::kNone;
}

climbing::Character ToCharacter(const v1::Profile& profile) {
  return {.step_height = profile.step_height(),
          .max_slope_radians = Radians(profile.max_slope_degrees()),
          .query_budget = static_cast<int>(profile.climbing().query_budget())};
}

nav::Settings ToSettings(const v1::Scenario& spec) {
  const v1::Navigation& navigation = spec.navigation();
  return {.tick_seconds = TickSeconds(spec),
          .budget = {.workers = static_cast<int>(navigation.workers()),
                     .expansions_per_tick = navigation.expansions_per_tick(),
                     .starts_per_tick = static_cast<int>(navigation.starts_per_tick()),
                     .queue_length = static_cast<int>(navigation.queue_length()),
                     .expansions_per_search = navigation.expansions_per_search(),
                     .min_latency_ticks = navigation.min_latency_ticks(),
                     .cooldown_ticks = navigation.cooldown_ticks(),
                     .latency_jitter_ticks = navigation.latency_jitter_ticks()},
          .checks_per_tick = navigation.checks_per_tick(),
          .response = static_cast<nav::Response>(navigation.response()),
          .waiting = navigation.stop_while_waiting() ? nav::Waiting::kStop
                                                     : nav::Waiting::kNextSafeSegment,
          .guard = !navigation.no_guard(),
          .guard_policy = static_cast<nav::GuardPolicy>(navigation.guard_policy()),
          .merge_radius = navigation.merge_radius(),
          .solid_agents = !navigation.ghost_agents(),
          .wait_timeout_ticks = navigation.wait_timeout_ticks(),
          .local_expansions_per_tick = navigation.local_expansions_per_tick(),
          .partial_paths = navigation.partial_paths(),
          .accept_path = static_cast<nav::Acceptance>(navigation.accept_path()),
          .least_gain = navigation.least_gain()};
}

std::optional<nav::Knowledge> ToKnowledge(const v1::Scenario& spec, uint64_t seed) {
  if (!spec.has_knowledge()) return std::nullopt;
  const v1::Knowledge& given = spec.knowledge();
  nav::Knowledge knowledge = {.delay_seconds = given.delay_seconds(),
                              .update_hz = given.update_hz(),
                              .chunks_per_tick = static_cast<int>(given.chunks_per_tick()),
                              .loss = given.loss(),
                              .seed = seed};
  if (const v1::Sensing& sensing = given.sensing(); given.has_sensing()) {
    knowledge.sensing = {.range = sensing.range(),
                         .sees_through_walls = sensing.sees_through_walls(),
                         .field_of_view_radians = Radians(sensing.field_of_view_degrees()),
                         .false_obstacles_per_second = sensing.false_obstacles_per_second(),
                         .forget_seconds = sensing.forget_seconds()};
  }
  return knowledge;
}

nav::PlannerSettings ToPlannerSettings(const v1::Scenario& spec) {
  return {.pool_size = static_cast<int>(spec.navigation().planner_pool_size())};
}

int ChurnSide(const v1::Churn& churn, double cell_size) {
  return std::max(
      1, nav::Floor(churn.has_size_m() ? churn.size_m() / cell_size + 0.5 : churn.size_cells()));
}

bool IsDrawnYUp(const scenarios::Scenario& scenario) {
  return scenario.is_ros_map || !scenario.spec.world().has_grid();
}

ProfileList::ProfileList(const scenarios::Scenario& scenario) {
  const auto use = [&](const std::string& name) {
    if (std::ranges::find(names_, name) != names_.end()) return;
    names_.push_back(name);
    profiles_.push_back(ToProfile(scenario, scenarios::ProfileNamed(scenario, name)));
  };
  for (const v1::Agent& agent : scenario.spec.agents()) use(agent.profile());
  for (const v1::Crowd& crowd : scenario.spec.crowds()) use(crowd.profile());
  for (const v1::Event& event : scenario.spec.events()) {
    if (event.has_set_profile()) use(event.set_profile().profile());
  }
  // A map needs a profile. `inspect` can then use this one, and need not build a second map.
  if (names_.empty()) use(scenario.spec.profiles().empty() ? "" : scenario.spec.profiles(0).name());
}

nav::ProfileId ProfileList::IdOf(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  FOOTHOLD_CHECK(found != names_.end(), "a profile in use is listed");
  return found - names_.begin();
}

Error BindingError(const scenarios::Scenario& scenario, std::string_view field,
                   std::string message) {
  return {std::string(kDoesNotFit), scenario.Place(field), std::move(message)};
}

Result<size_t> FindNamedBody(const scenarios::Scenario& scenario, const PhysicsWorld& physics,
                             const std::string& name, std::string_view field) {
  const std::optional<size_t> found = physics.FindBody(name);
  if (found && !physics.body(*found).guided) return *found;
  std::vector<std::string> names;
  for (size_t body = 0; body < physics.body_count(); ++body) {
    if (!physics.body(body).guided) names.push_back(physics.body(body).name);
  }
  return BindingError(scenario, field,
                      "neither the world nor the top level of its MJCF model has a body '" + name +
                          "'" + DidYouMean(name, names));
}

}  // namespace foothold::sim
