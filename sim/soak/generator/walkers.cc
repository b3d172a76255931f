// The agents that navigate, their orders, and the settings that they share.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "runtime/nav/search/planner.h"
#include "sim/engine/strategies.h"
#include "sim/soak/generator/draft.h"

namespace foothold::sim {
namespace {

// In metres. It is enough for all but the widest profiles, which may need another attempt.
constexpr double kRoom = 0.5;

void VaryProfile(Draft& draft, v1::Profile& profile) {
  if (draft.Chance(0.6)) profile.set_radius(draft.Number(0.12, 0.6));
  if (draft.Chance(0.3)) profile.set_height(draft.Number(1.25, 2.1));
  if (draft.Chance(0.2)) profile.set_skin(draft.Number(0, 0.06));
  if (draft.Chance(0.3)) profile.set_step_height(draft.Number(0, 0.55));
  if (draft.Chance(0.2)) profile.set_max_slope_degrees(draft.Between(10, 60));
  if (draft.Chance(0.2)) profile.set_acceleration(draft.Between(2, 60));
  if (draft.Chance(0.2)) profile.set_braking(draft.Between(4, 60));
  if (draft.Chance(0.5)) profile.set_max_drop(draft.Number(0.5, 3));
  if (draft.Chance(0.2)) profile.set_slope_cost(draft.Number(0, 4));
  if (draft.Chance(0.2)) profile.set_turn_cost(draft.Number(0, 1));
}

std::vector<std::string> AddProfiles(Draft& draft) {
  std::vector<std::string> names;
  for (int count = draft.Has("profiles") ? draft.Between(1, 3) : 1; count > 0; --count) {
    const std::string& name = names.emplace_back(std::format("walker{}", names.size()));
    const bool climbs = names.size() == 1 && draft.Has("navigating_climbers");
    v1::Profile& profile =
        climbs ? DraftClimbingProfile(draft, name) : *draft.spec().add_profiles();
    profile.set_name(name);
    profile.set_speed(draft.Number(2, 6));
    if (draft.Has("profiles") && profile.climbing().file().empty()) VaryProfile(draft, profile);
  }
  return names;
}

// It need not be reachable, nor have room.
std::optional<Vec3> AnyGoal(Draft& draft) {
  if (!draft.tops.empty() && draft.Chance(0.35)) return draft.AnyOf(draft.tops);
  return draft.FreePlace(draft.Chance(0.9) ? kRoom : 0.01);
}

v1::Agent* AddAgent(Draft& draft, std::string_view kind, const std::string& profile) {
  std::optional<Vec3> start = draft.FreePlace(kRoom);
  if (!draft.tops.empty() && draft.Chance(0.3)) start = draft.AnyOf(draft.tops);
  const auto& others = draft.spec().agents();
  if (!start || std::any_of(others.begin(), others.end(), [&](const v1::Agent& other) {
        return Distance(start->xy(), {other.start().x(), other.start().y()}) < 2 * kRoom;
      })) {
    return nullptr;
  }
  v1::Agent& agent = *draft.spec().add_agents();
  agent.set_name(std::format("{}{}", kind, draft.spec().agents_size()));
  agent.set_profile(profile);
  Put(*start, agent.mutable_start());
  return &agent;
}

// It runs about and jumps, and then stands.
void AddPlayer(Draft& draft, const std::string& profile) {
  v1::Agent* player = AddAgent(draft, "player", profile);
  if (player == nullptr) return;
  v1::Script& script = *player->mutable_script();
  for (int tick = 0; tick < draft.calm_tick; tick += draft.Ticks(draft.Number(0.1, 1))) {
    v1::Script::Step& step = *script.add_steps();
    step.set_tick(tick);
    if (draft.Chance(0.3)) {
      step.set_press(v1::Script::JUMP);
    } else {
      Put({draft.Number(-5, 5), draft.Number(-5, 5), 0}, step.mutable_walk());
    }
  }
  script.add_steps()->set_tick(draft.calm_tick);
  script.mutable_steps()->rbegin()->mutable_walk();
}

void AddCrowd(Draft& draft, const std::string& profile) {
  v1::Crowd& crowd = *draft.spec().add_crowds();
  crowd.set_profile(profile);
  crowd.set_count(draft.Between(1, 8));
  crowd.set_on_arrival(static_cast<v1::Crowd::OnArrival>(draft.Between(0, 2)));
  if (draft.spec().world().grid().file() != "floor.map") return;
  std::string queries = "version 1\n";
  const int columns = draft.floor.columns;
  const int rows = draft.floor.rows;
  for (int count = 0; count < 60; ++count) {
    const int ends[] = {draft.Between(0, columns - 1), draft.Between(0, rows - 1),
                        draft.Between(0, columns - 1), draft.Between(0, rows - 1)};
    if (!draft.floor.IsFloor(ends[0], ends[1]) || !draft.floor.IsFloor(ends[2], ends[3])) continue;
    queries += std::format("0\tfloor.map\t{}\t{}\t{}\t{}\t{}\t{}\t1\n", columns, rows, ends[0],
                           ends[1], ends[2], ends[3]);
  }
  crowd.set_scen_file(draft.AddFile("floor.scen", queries));
}

// They come in bursts, so that searches are cancelled in flight.
void AddOrders(Draft& draft, const std::vector<std::string>& profiles) {
  int tick = 0;
  for (int count = draft.spec().agents().empty() ? 0 : draft.Between(1, 8); count > 0; --count) {
    tick = draft.Chance(0.5) ? draft.AnyTick() : tick + draft.Between(0, 4);
    const v1::Agent& agent = draft.AnyOf(draft.spec().agents());
    // To send a scripted climber somewhere makes it a navigating one.
    if (agent.profile() == "climber" && !draft.Has("navigating_climbers")) continue;
    if (draft.Has("new_profiles") && draft.Chance(0.5)) {
      v1::Event::SetProfile& order = *draft.EventAt(tick).mutable_set_profile();
      order.set_agent(agent.name());
      order.set_profile(draft.AnyOf(profiles));
    } else if (const std::optional<Vec3> goal = AnyGoal(draft); goal && draft.Has("new_goals")) {
      v1::Event::SetGoal& order = *draft.EventAt(tick).mutable_set_goal();
      order.set_agent(agent.name());
      Put(*goal, order.mutable_goal());
    }
  }
}

void AddCostChanges(Draft& draft) {
  for (int count = draft.Between(1, 4); count > 0; --count) {
    const Vec3 corner = draft.FreePlace(0).value_or(Vec3{});
    v1::Event::SetCost& change = *draft.EventAt(draft.AnyTick()).mutable_set_cost();
    Put(corner, change.mutable_min());
    Put(corner + Vec3{draft.Number(0, 6), draft.Number(0, 6), 0}, change.mutable_max());
    change.set_cost(draft.OneOf({0.5, 1.0, 1.1, 3.0, 20.0}));
  }
}

void AddChurn(Draft& draft) {
  v1::Churn& churn = *draft.spec().mutable_churn();
  churn.set_obstacles_per_second(draft.Between(1, 10));
  churn.set_mean_lifetime_seconds(draft.Number(0.1, 3));
  churn.set_size_m(draft.Number(0.3, 1.6));
  churn.set_until_tick(draft.calm_tick);
  churn.set_keep_connected(draft.Chance(0.2));
  if (draft.Chance(0.5))
    churn.set_placement(static_cast<v1::Churn::Placement>(draft.Between(1, 2)));
  churn.mutable_mix()->set_block(2);
  churn.mutable_mix()->set_raise_cost(draft.Has("costs") ? 1 : 0);
  if (std::ranges::count(draft.floor.cells, scenarios::GridMap::kWall) > 0)
    churn.mutable_mix()->set_open(draft.Between(0, 1));
}

// Each of our own, so that a seed means the same beside a plugin, and sometimes with other
// parameters.
std::string AnyStrategy(Draft& draft) {
  static const nav::StrategyRegistry kRegistry = OwnStrategies();
  const std::span<const nav::StrategyInfo> all = kRegistry.all();
  const nav::StrategyInfo& info = draft.AnyOf(all);
  std::string text = info.name;
  for (const nav::Parameter& parameter : info.parameters) {
    if (draft.Chance(0.5)) continue;
    const double value =
        std::clamp(draft.Number(0.05, 1.5) * parameter.value, parameter.min, parameter.max);
    text += std::format(":{}={:.{}f}", parameter.name, value,
                        parameter.type == nav::Parameter::Type::kInteger ? 0 : 2);
  }
  return text;
}

void Starve(Draft& draft, v1::Navigation& navigation) {
  if (draft.Chance(0.6)) navigation.set_workers(draft.Between(1, 3));
  if (draft.Chance(0.7)) navigation.set_expansions_per_tick(draft.OneOf({7, 20, 60, 200}));
  if (draft.Chance(0.4)) navigation.set_checks_per_tick(draft.OneOf({5, 20, 100}));
  if (draft.Chance(0.3)) navigation.set_starts_per_tick(1);
  if (draft.Chance(0.3)) navigation.set_queue_length(draft.Between(1, 3));
  if (draft.Chance(0.3)) navigation.set_expansions_per_search(draft.Between(1, 60));
  if (draft.Chance(0.3)) navigation.set_planner_pool_size(draft.Between(0, 2));
  if (draft.Chance(0.2)) navigation.set_local_expansions_per_tick(draft.OneOf({100, 2000}));
}

}  // namespace

void DraftWalkers(Draft& draft) {
  const std::vector<std::string> profiles = AddProfiles(draft);
  for (int count = draft.Between(1, 4); count > 0; --count) {
    const std::optional<Vec3> goal = AnyGoal(draft);
    v1::Agent* agent = goal ? AddAgent(draft, "agent", draft.AnyOf(profiles)) : nullptr;
    if (agent != nullptr) Put(*goal, agent->mutable_goal());
  }
  if (draft.Has("players")) AddPlayer(draft, draft.AnyOf(profiles));
  for (int count = draft.Has("chases") ? draft.Between(1, 2) : 0; count > 0; --count) {
    if (draft.spec().agents().empty()) break;
    const std::string quarry = draft.AnyOf(draft.spec().agents()).name();
    if (v1::Agent* chaser = AddAgent(draft, "chaser", draft.AnyOf(profiles)))
      chaser->set_chase(quarry);
  }
  if (draft.Has("crowds")) AddCrowd(draft, draft.AnyOf(profiles));
  AddOrders(draft, profiles);
  if (draft.Has("costs")) AddCostChanges(draft);
  if (draft.Has("churn")) AddChurn(draft);
}

void DraftNavigation(Draft& draft) {
  v1::Navigation& navigation = *draft.spec().mutable_navigation();
  navigation.set_strategy(AnyStrategy(draft));
  const auto planners = nav::Planners();
  navigation.set_planner(std::string(draft.AnyOf(planners).name));
  navigation.set_response(static_cast<v1::Navigation::Response>(draft.Between(0, 2)));
  navigation.set_ghost_agents(!draft.Has("solid_agents"));
  if (draft.Chance(0.5)) navigation.set_cooldown_ticks(draft.OneOf({0, 3, 40}));
  if (draft.Chance(0.5)) navigation.set_wait_timeout_ticks(draft.Between(5, 60));
  if (draft.Has("late_results")) navigation.set_min_latency_ticks(draft.Between(1, 20));
  if (draft.Has("reordered_results")) navigation.set_latency_jitter_ticks(draft.Between(1, 20));
  if (draft.Has("starved_budgets")) Starve(draft, navigation);
  if (draft.Has("merging")) navigation.set_merge_radius(draft.Between(1, 10));
  if (draft.Has("guard_policies")) {
    navigation.set_guard_policy(static_cast<v1::Navigation::GuardPolicy>(draft.Between(0, 2)));
    navigation.set_no_guard(draft.Chance(0.25));
    navigation.set_stop_while_waiting(draft.Chance(0.5));
  }
  for (int count = draft.Has("shadows") ? 3 : 0; count > 0; --count) {
    const std::string shadow = AnyStrategy(draft);
    if (std::count(navigation.shadow().begin(), navigation.shadow().end(), shadow) == 0)
      navigation.add_shadow(shadow);
  }
  if (draft.Has("onlookers")) {
    navigation.set_regret_every_ticks(draft.Between(20, 100));
    navigation.mutable_client()->set_latency_ticks(draft.Between(0, 6));
  }
}

}  // namespace foothold::sim
