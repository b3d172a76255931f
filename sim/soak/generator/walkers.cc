// The agents that navigate, their orders, and the settings that they share.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "foothold/nav/planner.h"
#include "sim/engine/strategies.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

// In metres. It is enough for all but the widest profiles, which may need another attempt.
constexpr double kRoom = 0.5;

void VaryProfile(ScenarioBuilder& builder, v1::Profile& profile) {
  if (builder.Chance(0.6)) profile.set_radius(builder.Number(0.12, 0.6));
  if (builder.Chance(0.3)) profile.set_height(builder.Number(1.25, 2.1));
  if (builder.Chance(0.2)) profile.set_skin(builder.Number(0, 0.06));
  if (builder.Chance(0.3)) profile.set_step_height(builder.Number(0, 0.55));
  if (builder.Chance(0.2)) profile.set_max_slope_degrees(builder.Between(10, 60));
  if (builder.Chance(0.2)) profile.set_acceleration(builder.Between(2, 60));
  if (builder.Chance(0.2)) profile.set_braking(builder.Between(4, 60));
  if (builder.Chance(0.5)) profile.set_max_drop(builder.Number(0.5, 3));
  if (builder.Chance(0.2)) profile.set_slope_cost(builder.Number(0, 4));
  if (builder.Chance(0.2)) profile.set_turn_cost(builder.Number(0, 1));
}

std::vector<std::string> AddProfiles(ScenarioBuilder& builder) {
  std::vector<std::string> names;
  for (int count = builder.Has("profiles") ? builder.Between(1, 3) : 1; count > 0; --count) {
    const std::string& name = names.emplace_back(std::format("walker{}", names.size()));
    const bool climbs = names.size() == 1 && builder.Has("navigating_climbers");
    v1::Profile& profile =
        climbs ? GenerateClimbingProfile(builder, name) : *builder.spec().add_profiles();
    profile.set_name(name);
    profile.set_speed(builder.Number(2, 6));
    if (builder.Has("profiles") && profile.climbing().file().empty()) VaryProfile(builder, profile);
  }
  return names;
}

// It need not be reachable, nor have room.
std::optional<Vec3> AnyGoal(ScenarioBuilder& builder) {
  if (!builder.tops.empty() && builder.Chance(0.35)) return builder.AnyOf(builder.tops);
  return builder.FreePlace(builder.Chance(0.9) ? kRoom : 0.01);
}

v1::Agent* AddAgent(ScenarioBuilder& builder, std::string_view kind, const std::string& profile) {
  std::optional<Vec3> start = builder.FreePlace(kRoom);
  if (!builder.tops.empty() && builder.Chance(0.3)) start = builder.AnyOf(builder.tops);
  const auto& others = builder.spec().agents();
  if (!start || std::any_of(others.begin(), others.end(), [&](const v1::Agent& other) {
        return Distance(start->xy(), {other.start().x(), other.start().y()}) < 2 * kRoom;
      })) {
    return nullptr;
  }
  v1::Agent& agent = *builder.spec().add_agents();
  agent.set_name(std::format("{}{}", kind, builder.spec().agents_size()));
  agent.set_profile(profile);
  Put(*start, agent.mutable_start());
  return &agent;
}

// It runs about and jumps, and then stands.
void AddPlayer(ScenarioBuilder& builder, const std::string& profile) {
  v1::Agent* player = AddAgent(builder, "player", profile);
  if (player == nullptr) return;
  v1::Script& script = *player->mutable_script();
  for (int tick = 0; tick < builder.calm_tick; tick += builder.Ticks(builder.Number(0.1, 1))) {
    v1::Script::Step& step = *script.add_steps();
    step.set_tick(tick);
    if (builder.Chance(0.3)) {
      step.set_press(v1::Script::JUMP);
    } else {
      Put({builder.Number(-5, 5), builder.Number(-5, 5), 0}, step.mutable_walk());
    }
  }
  script.add_steps()->set_tick(builder.calm_tick);
  script.mutable_steps()->rbegin()->mutable_walk();
}

void AddCrowd(ScenarioBuilder& builder, const std::string& profile) {
  v1::Crowd& crowd = *builder.spec().add_crowds();
  crowd.set_profile(profile);
  crowd.set_count(builder.Between(1, 8));
  crowd.set_on_arrival(static_cast<v1::Crowd::OnArrival>(builder.Between(0, 2)));
  if (builder.spec().world().grid().file() != "floor.map") return;
  std::string queries = "version 1\n";
  const int columns = builder.floor.columns;
  const int rows = builder.floor.rows;
  for (int count = 0; count < 60; ++count) {
    const int ends[] = {builder.Between(0, columns - 1), builder.Between(0, rows - 1),
                        builder.Between(0, columns - 1), builder.Between(0, rows - 1)};
    if (!builder.floor.IsFloor(ends[0], ends[1]) || !builder.floor.IsFloor(ends[2], ends[3]))
      continue;
    queries += std::format("0\tfloor.map\t{}\t{}\t{}\t{}\t{}\t{}\t1\n", columns, rows, ends[0],
                           ends[1], ends[2], ends[3]);
  }
  crowd.set_scen_file(builder.AddFile("floor.scen", queries));
}

// They come in bursts, so that searches are cancelled in flight.
void AddOrders(ScenarioBuilder& builder, const std::vector<std::string>& profiles) {
  int tick = 0;
  for (int count = builder.spec().agents().empty() ? 0 : builder.Between(1, 8); count > 0;
       --count) {
    tick = builder.Chance(0.5) ? builder.AnyTick() : tick + builder.Between(0, 4);
    const v1::Agent& agent = builder.AnyOf(builder.spec().agents());
    // To send a scripted climber somewhere makes it a navigating one.
    if (agent.profile() == "climber" && !builder.Has("navigating_climbers")) continue;
    if (builder.Has("new_profiles") && builder.Chance(0.5)) {
      v1::Event::SetProfile& order = *builder.EventAt(tick).mutable_set_profile();
      order.set_agent(agent.name());
      order.set_profile(builder.AnyOf(profiles));
    } else if (const std::optional<Vec3> goal = AnyGoal(builder);
               goal && builder.Has("new_goals")) {
      v1::Event::SetGoal& order = *builder.EventAt(tick).mutable_set_goal();
      order.set_agent(agent.name());
      Put(*goal, order.mutable_goal());
    }
  }
}

void AddCostChanges(ScenarioBuilder& builder) {
  for (int count = builder.Between(1, 4); count > 0; --count) {
    const Vec3 corner = builder.FreePlace(0).value_or(Vec3{});
    v1::Event::SetCost& change = *builder.EventAt(builder.AnyTick()).mutable_set_cost();
    Put(corner, change.mutable_min());
    Put(corner + Vec3{builder.Number(0, 6), builder.Number(0, 6), 0}, change.mutable_max());
    change.set_cost(builder.OneOf({0.5, 1.0, 1.1, 3.0, 20.0}));
  }
}

void AddChurn(ScenarioBuilder& builder) {
  v1::Churn& churn = *builder.spec().mutable_churn();
  churn.set_obstacles_per_second(builder.Between(1, 10));
  churn.set_mean_lifetime_seconds(builder.Number(0.1, 3));
  churn.set_size_m(builder.Number(0.3, 1.6));
  churn.set_until_tick(builder.calm_tick);
  churn.set_keep_connected(builder.Chance(0.2));
  if (builder.Chance(0.5))
    churn.set_placement(static_cast<v1::Churn::Placement>(builder.Between(1, 2)));
  churn.mutable_mix()->set_block(2);
  churn.mutable_mix()->set_raise_cost(builder.Has("costs") ? 1 : 0);
  if (std::ranges::count(builder.floor.cells, scenarios::GridMap::kWall) > 0)
    churn.mutable_mix()->set_open(builder.Between(0, 1));
}

// Each of our own, so that a seed means the same beside a plugin, and sometimes with other
// parameters.
std::string AnyStrategy(ScenarioBuilder& builder) {
  static const nav::StrategyRegistry kRegistry = OwnStrategies();
  const std::span<const nav::StrategyInfo> all = kRegistry.all();
  const nav::StrategyInfo& info = builder.AnyOf(all);
  std::string text = info.name;
  for (const nav::Parameter& parameter : info.parameters) {
    if (builder.Chance(0.5)) continue;
    const double value =
        std::clamp(builder.Number(0.05, 1.5) * parameter.value, parameter.min, parameter.max);
    text += std::format(":{}={:.{}f}", parameter.name, value,
                        parameter.type == nav::Parameter::Type::kInteger ? 0 : 2);
  }
  return text;
}

void Starve(ScenarioBuilder& builder, v1::Navigation& navigation) {
  if (builder.Chance(0.6)) navigation.set_workers(builder.Between(1, 3));
  if (builder.Chance(0.7)) navigation.set_expansions_per_tick(builder.OneOf({7, 20, 60, 200}));
  if (builder.Chance(0.4)) navigation.set_checks_per_tick(builder.OneOf({5, 20, 100}));
  if (builder.Chance(0.3)) navigation.set_starts_per_tick(1);
  if (builder.Chance(0.3)) navigation.set_queue_length(builder.Between(1, 3));
  if (builder.Chance(0.3)) navigation.set_expansions_per_search(builder.Between(1, 60));
  if (builder.Chance(0.3)) navigation.set_planner_pool_size(builder.Between(0, 2));
  if (builder.Chance(0.2)) navigation.set_local_expansions_per_tick(builder.OneOf({100, 2000}));
}

}  // namespace

void GenerateWalkers(ScenarioBuilder& builder) {
  const std::vector<std::string> profiles = AddProfiles(builder);
  for (int count = builder.Between(1, 4); count > 0; --count) {
    const std::optional<Vec3> goal = AnyGoal(builder);
    v1::Agent* agent = goal ? AddAgent(builder, "agent", builder.AnyOf(profiles)) : nullptr;
    if (agent != nullptr) Put(*goal, agent->mutable_goal());
  }
  if (builder.Has("players")) AddPlayer(builder, builder.AnyOf(profiles));
  for (int count = builder.Has("chases") ? builder.Between(1, 2) : 0; count > 0; --count) {
    if (builder.spec().agents().empty()) break;
    const std::string quarry = builder.AnyOf(builder.spec().agents()).name();
    if (v1::Agent* chaser = AddAgent(builder, "chaser", builder.AnyOf(profiles)))
      chaser->set_chase(quarry);
  }
  if (builder.Has("crowds")) AddCrowd(builder, builder.AnyOf(profiles));
  AddOrders(builder, profiles);
  if (builder.Has("costs")) AddCostChanges(builder);
  if (builder.Has("churn")) AddChurn(builder);
}

void GenerateNavigation(ScenarioBuilder& builder) {
  v1::Navigation& navigation = *builder.spec().mutable_navigation();
  navigation.set_strategy(AnyStrategy(builder));
  const auto planners = nav::Planners();
  navigation.set_planner(std::string(builder.AnyOf(planners).name));
  navigation.set_response(static_cast<v1::Navigation::Response>(builder.Between(0, 2)));
  if (builder.Has("waiting")) navigation.set_response(v1::Navigation::WAIT);
  if (builder.Has("acceptance")) {
    navigation.set_accept_path(static_cast<v1::Navigation::Acceptance>(builder.Between(0, 2)));
    navigation.set_least_gain(builder.OneOf({0.0, 0.05, 0.5}));
  }
  navigation.set_ghost_agents(!builder.Has("solid_agents"));
  if (builder.Chance(0.5)) navigation.set_cooldown_ticks(builder.OneOf({0, 3, 40}));
  if (builder.Chance(0.5)) navigation.set_wait_timeout_ticks(builder.Between(5, 60));
  if (builder.Has("late_results")) navigation.set_min_latency_ticks(builder.Between(1, 20));
  if (builder.Has("reordered_results")) navigation.set_latency_jitter_ticks(builder.Between(1, 20));
  if (builder.Has("starved_budgets")) Starve(builder, navigation);
  if (builder.Has("merging")) navigation.set_merge_radius(builder.Between(1, 10));
  if (builder.Has("guard_policies")) {
    navigation.set_guard_policy(static_cast<v1::Navigation::GuardPolicy>(builder.Between(0, 2)));
    navigation.set_no_guard(builder.Chance(0.25));
    navigation.set_stop_while_waiting(builder.Chance(0.5));
  }
  for (int count = builder.Has("shadows") ? 3 : 0; count > 0; --count) {
    const std::string shadow = AnyStrategy(builder);
    if (std::count(navigation.shadow().begin(), navigation.shadow().end(), shadow) == 0)
      navigation.add_shadow(shadow);
  }
  if (builder.Has("onlookers")) {
    navigation.set_regret_every_ticks(builder.Between(20, 100));
    navigation.mutable_client()->set_latency_ticks(builder.Between(0, 6));
  }
}

}  // namespace foothold::sim
