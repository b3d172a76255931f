#include "runtime/nav_world/validation.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "foothold/core/hash.h"
#include "runtime/core/substitute.h"

namespace foothold::nav {
namespace {

constexpr double kFastest = 1000;
constexpr double kMostTicks = 1e9;
constexpr double kMostWork = 1e12;
// Climbing profiles hold some of a body's numbers, as any positive float.
constexpr double kAnyFloat = std::numeric_limits<float>::max();

// Goes through a definition's numbers. Keeps the first error, and a digest of them all.
class NumberChecker {
 public:
  // The names that follow are those of this struct's fields.
  void Within(std::string prefix) { prefix_ = std::move(prefix); }

  template <typename Number>
  NumberChecker& Check(std::string_view name, Number number, double low, double high) {
    const auto value = static_cast<double>(number);
    digest_.Add(value);
    if (status_.ok()) status_ = CheckRange(prefix_ + std::string(name), value, low, high);
    return *this;
  }
  // For a number that may have any value.
  NumberChecker& Note(int64_t number) {
    digest_.Add(number);
    return *this;
  }
  template <typename Enum>
  NumberChecker& CheckEnum(std::string_view name, Enum value, Enum last) {
    return Check(name, static_cast<int>(value), 0, static_cast<int>(last));
  }

  const Status& status() const { return status_; }
  uint64_t digest() const { return digest_.value(); }

 private:
  std::string prefix_;
  Status status_;
  Hasher digest_;
};

void CheckProfile(const Profile& profile, size_t index, double cell_size, NumberChecker& numbers) {
  // The work of fitting a body to each cell grows with the square of its width in cells.
  constexpr double kMostCellsInRadius = 64;
  const MoverSettings& body = profile.body;
  numbers.Within(Substitute("profiles[{}].body.", index));
  numbers.Check("radius", body.radius, 0.001, 100);
  numbers.Check("height", body.height, 2 * body.radius, 200);
  numbers.Check("skin", body.skin, 0, 10);
  numbers.Check("radius + skin", profile.footprint(), 0, kMostCellsInRadius * cell_size);
  numbers.Check("step_height", body.step_height, 0, std::nextafter(body.height / 2, 0));
  numbers.Check("max_slope_radians", body.max_slope_radians, 0, Radians(89));
  numbers.Check("ground_snap", body.ground_snap, 0, 1000);
  numbers.Check("acceleration", body.acceleration, 0.001, 1e6);
  numbers.Check("braking", body.braking, 0.001, 1e6);
  numbers.Check("air_control", body.air_control, 0, kAnyFloat);
  numbers.Check("gravity", body.gravity, 0, kAnyFloat);
  numbers.Check("jump_speed", body.jump_speed, 0, kAnyFloat);
  numbers.Note(body.filter.category_bits).Note(body.filter.mask_bits);
  numbers.Note(body.filter.ignored_body_id).Note(body.filter.ignored_shape_id);
  numbers.Within(Substitute("profiles[{}].", index));
  numbers.Check("speed", profile.speed, 0.001, kFastest);
  numbers.Check("max_drop", profile.max_drop, 0, 1000);
  numbers.Check("slope_cost", profile.slope_cost, 0, 1e6);
  numbers.Check("turn_cost", profile.turn_cost, 0, 1e6);
}

void CheckSettings(const Settings& settings, NumberChecker& numbers) {
  numbers.Within("settings.");
  numbers.Check("tick_seconds", settings.tick_seconds, 1e-4, 1);
  numbers.Check("checks_per_tick", settings.checks_per_tick, 1, kMostWork);
  numbers.CheckEnum("response", settings.response, Response::kWait);
  numbers.CheckEnum("accept_path", settings.accept_path, Acceptance::kNever);
  numbers.Check("least_gain", settings.least_gain, 0, 1);
  numbers.CheckEnum("waiting", settings.waiting, Waiting::kStop);
  numbers.Check("guard", settings.guard, 0, 1).Check("solid_agents", settings.solid_agents, 0, 1);
  numbers.CheckEnum("guard_policy", settings.guard_policy, GuardPolicy::kGoSafePart);
  numbers.Check("partial_paths", settings.partial_paths, 0, 1);
  numbers.Check("merge_radius", settings.merge_radius, 0, 1000);
  numbers.Check("wait_timeout_ticks", settings.wait_timeout_ticks, 1, kMostTicks);
  numbers.Check("local_expansions_per_tick", settings.local_expansions_per_tick, 1, kMostWork);
  const Budget& budget = settings.budget;
  numbers.Within("settings.budget.");
  numbers.Check("workers", budget.workers, 1, 1024);
  numbers.Check("expansions_per_tick", budget.expansions_per_tick, 1, kMostWork);
  numbers.Check("starts_per_tick", budget.starts_per_tick, 1, Roster::kMostAgents);
  numbers.Check("queue_length", budget.queue_length, 1, Roster::kMostAgents);
  numbers.Check("expansions_per_search", budget.expansions_per_search, 0, kMostWork);
  numbers.Check("min_latency_ticks", budget.min_latency_ticks, 0, kMostTicks);
  numbers.Check("cooldown_ticks", budget.cooldown_ticks, 0, kMostTicks);
  numbers.Check("latency_jitter_ticks", budget.latency_jitter_ticks, 0, kMostTicks);
}

void CheckClimber(const links::Abilities& climber, size_t index, size_t profiles,
                  NumberChecker& numbers) {
  numbers.Within(Substitute("climbers[{}].", index));
  numbers.Check("profile", climber.profile, 0, static_cast<double>(profiles) - 1);
  numbers.Check("cost_factor", climber.cost_factor, 1e-6, 1e6);
  numbers.Check("stamina", climber.stamina, 0, kInfinity);
  numbers.Check("actions.size()", climber.actions.size(), 0, kInfinity);
  const climbing::Character& character = climber.character;
  numbers.Within(Substitute("climbers[{}].character.", index));
  numbers.Check("step_height", character.step_height, 0, 100);
  numbers.Check("max_slope_radians", character.max_slope_radians, 0, Radians(89));
  numbers.Check("ground_snap", character.ground_snap, 0, 1000);
  numbers.Check("world_gravity", character.world_gravity, 0.001, 1e6);
  numbers.Check("query_budget", character.query_budget, 1, 1e6);
}

void CheckKnowledge(const Knowledge& knowledge, NumberChecker& numbers) {
  constexpr double kMostSeconds = 1e9;
  numbers.Within("knowledge.");
  numbers.Check("delay_seconds", knowledge.delay_seconds, 0, kMostSeconds);
  numbers.Check("update_hz", knowledge.update_hz, 0, 1e6);
  numbers.Check("chunks_per_tick", knowledge.chunks_per_tick, 0, kInfinity);
  numbers.Check("loss", knowledge.loss, 0, 1).Note(static_cast<int64_t>(knowledge.seed));
  if (!knowledge.sensing) return;
  const Sensing& sensing = *knowledge.sensing;
  numbers.Within("knowledge.sensing.");
  numbers.Check("range", sensing.range, 0.001, 1e5).Note(sensing.sees_through_walls ? 1 : 0);
  numbers.Check("field_of_view_radians", sensing.field_of_view_radians, Radians(1), Radians(360));
  numbers.Check("false_obstacles_per_second", sensing.false_obstacles_per_second, 0, 1000);
  numbers.Check("forget_seconds", sensing.forget_seconds, 0, kMostSeconds);
}

void CheckLift(const links::Lift& lift, size_t index, NumberChecker& numbers) {
  numbers.Within(Substitute("lifts[{}].", index));
  numbers.Check("rests.size()", lift.rests.size(), 2, links::Lift::kMostRests);
  for (size_t i = 0; i < lift.rests.size(); ++i) {
    for (const double coordinate : {lift.rests[i].x, lift.rests[i].y, lift.rests[i].z})
      numbers.Check(Substitute("rests[{}]", i), coordinate, -kFarthest, kFarthest);
  }
  numbers.Check("wait_seconds", lift.wait_seconds, 0, 1e6);
}

NumberChecker CheckNumbers(const NavWorldDefinition& definition) {
  NumberChecker numbers;
  const Grid& grid = definition.grid;
  numbers.Within("grid.");
  numbers.Check("columns", grid.columns, 1, 8192).Check("rows", grid.rows, 1, 8192);
  numbers.Check("cell_size", grid.cell_size, 0.001, 1000);
  numbers.Check("origin.x", grid.origin.x, -kFarthest / 2, kFarthest / 2);
  numbers.Check("origin.y", grid.origin.y, -kFarthest / 2, kFarthest / 2);
  numbers.Within("");
  numbers.Check("profiles.size()", definition.profiles.size(), 1, kInfinity);
  numbers.Check("planner_settings.pool_size", definition.planner_settings.pool_size, 0,
                Roster::kMostAgents);
  for (size_t i = 0; i < definition.profiles.size(); ++i)
    CheckProfile(definition.profiles[i], i, grid.cell_size, numbers);
  CheckSettings(definition.settings, numbers);
  for (size_t i = 0; i < definition.climbers.size(); ++i)
    CheckClimber(definition.climbers[i], i, definition.profiles.size(), numbers);
  if (definition.knowledge) CheckKnowledge(*definition.knowledge, numbers);
  for (size_t i = 0; i < definition.lifts.size(); ++i) CheckLift(definition.lifts[i], i, numbers);
  return numbers;
}

Status CheckAbilities(const NavWorldDefinition& definition, size_t index) {
  const links::Abilities& climber = definition.climbers[index];
  const std::string where = Substitute("climbers[{}]", index);
  if (std::ranges::count(definition.climbers, climber.profile, &links::Abilities::profile) > 1)
    return InvalidValue(where, Substitute("profile {} is listed twice", climber.profile));

  const MoverSettings& walks = definition.profiles[climber.profile].body;
  const MoverSettings climbs = MoverSettingsOf(*climber.definitions, climber.character);
  const auto differs = [](double a, double b) { return std::abs(a - b) > 1e-4; };
  if (differs(walks.radius, climbs.radius) || differs(walks.height, climbs.height) ||
      differs(walks.skin, climbs.skin)) {
    return InvalidValue(where,
                        Substitute("its capsule differs from that of profiles[{}]; make that "
                                   "body with climbing::MoverSettingsOf()",
                                   climber.profile));
  }
  const links::Abilities plain(climber.profile, climber.definitions, climber.character);
  for (const climbing::Action* action : climber.actions) {
    const auto is_it = [&](const climbing::Action& known) { return &known == action; };
    if (std::ranges::none_of(climber.definitions->actions, is_it))
      return InvalidValue(where + ".actions", "an action is not one of `definitions`");
    if (definition.climber_host == nullptr && std::ranges::count(plain.actions, action) == 0) {
      return InvalidValue(where, Substitute("action '{}' needs a clip, stamina or a condition, "
                                            "which only a climber_host can supply",
                                            action->id));
    }
  }
  return {};
}

}  // namespace

Error InvalidValue(std::string_view where, std::string message) {
  return {"nav.invalid_value", std::string(where), std::move(message)};
}

Status CheckRange(std::string_view where, double value, double low, double high) {
  if (low <= value && value <= high) return {};
  const auto text = [](double number) { return NumberText(number, std::chars_format::general, 7); };
  return InvalidValue(
      where, high == kInfinity
                 ? Substitute("must be at least {}, not {}", text(low), text(value))
                 : Substitute("must be from {} to {}, not {}", text(low), text(high), text(value)));
}

Status CheckPoint(std::string_view where, const Vec3& point) {
  for (const double coordinate : {point.x, point.y, point.z})
    FOOTHOLD_RETURN_IF_ERROR(CheckRange(where, coordinate, -kFarthest, kFarthest));
  return {};
}

Status CheckCost(std::string_view where, double cost) {
  return CheckRange(where, cost, 1e-6, 1e12);
}

Status CheckHeading(double radians) { return CheckRange("heading_radians", radians, -1e6, 1e6); }

Status CheckWantedVelocity(Vec2 velocity) {
  return CheckRange("wanted_velocity", Length(velocity), 0, kFastest);
}

Status CheckProfileId(const NavMap& map, ProfileId profile) {
  return CheckRange("profile", profile, 0, static_cast<double>(map.profiles().size()) - 1);
}

Status CheckCarried(const MoverState& body, const MoveResult& move, const MoverSettings& shape,
                    double tick_seconds) {
  constexpr double kLongestMove = 5000;  // Half of what the mover takes in one call.
  const double fastest = std::min(kLongestMove / tick_seconds, 5e5);
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("body.feet", body.feet));
  FOOTHOLD_RETURN_IF_ERROR(CheckHeading(body.heading_radians));
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("body.velocity", Length(body.velocity), 0, fastest));
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("body.drift", Length(body.drift), 0, fastest));
  FOOTHOLD_RETURN_IF_ERROR(CheckPoint("body.support_pose", body.support_pose.position));
  if (!IsRigid(body.support_pose))
    return InvalidValue("body.support_pose", "its rotation must be a unit quaternion");
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("move.moved", Length(move.moved), 0, 2 * kLongestMove));
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("move.pushed", Length(move.pushed), 0, 2 * kLongestMove));
  FOOTHOLD_RETURN_IF_ERROR(CheckRange("shape.radius", shape.radius, 0.001, 100));
  return CheckRange("shape.height", shape.height, 2 * shape.radius, 200);
}

Status CheckDefinition(const NavWorldDefinition& definition) {
  if (definition.world == nullptr) return InvalidValue("world", "must not be null");
  if (Status numbers = CheckNumbers(definition).status(); !numbers.ok()) return numbers;
  if (!definition.costs.empty() && definition.costs.size() != definition.grid.size()) {
    return InvalidValue("costs", Substitute("has {} entries, but the grid has {} cells",
                                            definition.costs.size(), definition.grid.size()));
  }
  for (size_t i = 0; i < definition.costs.size(); ++i) {
    if (!CheckCost("", definition.costs[i]).ok())
      return CheckCost(Substitute("costs[{}]", i), definition.costs[i]);
  }
  for (size_t i = 0; i < definition.climbers.size(); ++i)
    FOOTHOLD_RETURN_IF_ERROR(CheckAbilities(definition, i));
  for (size_t i = 0; i < definition.lifts.size(); ++i) {
    if (!definition.world->ExtentOf(definition.lifts[i].body))
      return InvalidValue(Substitute("lifts[{}].body", i), "the world gives no extent for it");
  }
  if (definition.climber_host != nullptr && !definition.anchor_graphs.empty())
    return InvalidValue("anchor_graphs", "must be empty, since the climber_host lists the graphs");
  return {};
}

uint64_t DigestOfNumbers(const NavWorldDefinition& definition) {
  return CheckNumbers(definition).digest();
}

}  // namespace foothold::nav
