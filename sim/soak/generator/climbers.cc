// Scripts that set out to climb something, and the trouble that is made for them.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

class ScriptWriter {
 public:
  ScriptWriter(ScenarioBuilder& builder, v1::Agent& agent, const ScenarioBuilder::Prop& prop)
      : builder_(builder), agent_(agent), prop_(prop) {}

  void Write(std::vector<std::string>& snapshots) {
    prop_.graph ? FollowGraph() : RunAtProp();
    if (builder_.Has("random_presses")) Repeat(12, &ScriptWriter::PressAnything);
    if (builder_.Has("cancels")) Repeat(5, &ScriptWriter::Cancel);
    if (builder_.Has("reloads")) Repeat(3, &ScriptWriter::Reload);
    if (builder_.Has("snapshots")) SaveAndRestore(snapshots);
    if (builder_.Has("held_events")) FillQueue();
    if (builder_.Chance(0.05)) At(builder_.AnyTick()).set_release(true);
    At(builder_.calm_tick).mutable_walk();
    auto& steps = *agent_.mutable_script()->mutable_steps();
    std::stable_sort(steps.pointer_begin(), steps.pointer_end(),
                     [](const auto* a, const auto* b) { return a->tick() < b->tick(); });
  }

 private:
  v1::Script::Step& At(int tick) {
    v1::Script::Step& step = *agent_.mutable_script()->add_steps();
    step.set_tick(std::min(tick, builder_.calm_tick));
    return step;
  }

  void Repeat(int most, void (ScriptWriter::*add)(v1::Script::Step&)) {
    for (int count = builder_.Between(1, most); count > 0; --count)
      (this->*add)(At(builder_.AnyTick()));
  }

  // In the prop's frame.
  void StartAt(const Vec3& place, int heading_degrees) {
    Put(ToWorld(prop_.pose, place), agent_.mutable_start());
    agent_.set_heading_degrees(prop_.yaw_degrees + heading_degrees);
  }

  void RunAtProp() {
    const bool along = builder_.Chance(0.15);
    const double speed = builder_.Number(1.5, 5);
    const double face = prop_.size.y / 2;
    StartAt(along ? Vec3{-prop_.size.x / 2, face + 0.5, 0}
                  : Vec3{builder_.Number(-1, 1), face + builder_.Number(0.5, 1.5), 0},
            along ? 0 : 270);
    const Vec3 velocity = along ? Vec3{speed, 0, 0} : Vec3{builder_.Number(-1, 1), -speed, 0};
    Put(Rotate(prop_.pose.rotation, velocity), At(0).mutable_walk());
    for (int tick = builder_.Between(0, 8); tick < builder_.calm_tick;
         tick += builder_.Ticks(builder_.Number(0.1, 0.9))) {
      At(tick).set_press(
          along ? builder_.OneOf({v1::Script::SPRINT, v1::Script::CROUCH})
                : builder_.OneOf({v1::Script::CLIMB, v1::Script::CLIMB, v1::Script::CLIMB_UP}));
    }
  }

  void Go(int tick, const std::string& node) {
    v1::Script::AnchorMove& move = *At(tick).mutable_anchor();
    move.set_graph(prop_.body);
    move.set_node(node);
  }

  // From the ground or the top, along edges at random.
  void FollowGraph() {
    const climbing::GraphDefinition& graph = *prop_.graph;
    const double face = prop_.size.y / 2;
    const double aside = builder_.Number(-0.8, 0.8);
    std::string node =
        builder_.OneOf({"rim.0", "rim.0", "rim.2", "ladder.rung.0", "ladder.rung.0", "beam.0"});
    if (!graph.FindNode(node)) node = "rim.0";
    if (node == "ladder.rung.0") {
      StartAt({aside, -face - 0.6, 0}, 90);
    } else if (node == "rim.0") {
      StartAt({aside, face + 0.6, 0}, 270);
    } else {
      StartAt({aside / 2, 0, prop_.size.z}, 180);
    }
    first_node_ = node;
    for (int tick = builder_.Between(0, 10); tick < builder_.calm_tick;) {
      Go(tick, node);
      const int later =
          tick + builder_.Ticks(node.starts_with("ladder") && node != first_node_ ? 0.3 : 0.95);
      MigrateAtReloads(tick, later, node);
      tick = later;
      std::vector<std::string> next;
      for (const climbing::AnchorEdge& edge : graph.edges) {
        if (edge.from == node) next.insert(next.end(), edge.to.starts_with("rim") ? 3 : 6, edge.to);
        if (edge.to == node && edge.bidirectional) next.push_back(edge.from);
      }
      if (next.empty() || builder_.Chance(0.08)) {
        At(tick).set_press(builder_.OneOf({v1::Script::CLIMB_UP, v1::Script::DROP}));
        return;
      }
      node = builder_.AnyOf(next);
    }
  }

  void MigrateAtReloads(int after, int until, const std::string& node) {
    for (const v1::Event& event : builder_.spec().events()) {
      const int tick = static_cast<int>(event.tick());
      if (!event.has_reload_graph() || tick <= after || tick > until || builder_.Chance(0.3))
        continue;
      v1::Script::Migrate& migrate = *At(tick).mutable_migrate();
      migrate.set_graph(prop_.body);
      migrate.set_node(node);
    }
  }

  void PressAnything(v1::Script::Step& step) {
    const Vec3 direction = {builder_.Number(-4, 4), builder_.Number(-4, 4), 0};
    switch (builder_.Between(0, 11)) {
      case 0:
        return Put(direction, step.mutable_walk());
      case 1:
        return Put(direction, step.mutable_look());
      case 2:
        return step.set_mode(static_cast<v1::SelectionMode>(builder_.Between(0, 1)));
      case 3:
        return step.set_begin(builder_.OneOf({"", "vault", "mantle", "ledge_grab", "slide"}));
      case 4:
        return step.set_capture(builder_.Chance(0.7));
      case 5:
        return step.set_probe(std::format("probe{}", agent_.script().steps_size()));
      default:
        return step.set_press(static_cast<v1::Script::Press>(builder_.Between(1, 6)));
    }
  }

  void Cancel(v1::Script::Step& step) {
    step.set_cancel(static_cast<v1::Script::CancelReason>(builder_.Between(0, 6)));
  }

  void Reload(v1::Script::Step& step) {
    if (builder_.Chance(0.25)) return step.set_set_profile("other_profile.json");
    step.set_reload(builder_.OneOf({"other_profile.json", "action.json"}));
    if (builder_.Has("damage") && builder_.Chance(0.5)) step.set_damage(builder_.Between(1, 3));
  }

  // It may restore another's snapshot, and so take its slot.
  void SaveAndRestore(std::vector<std::string>& snapshots) {
    const int tick = builder_.AnyTick() / 2;
    At(tick).set_snapshot(snapshots.emplace_back(agent_.name()));
    for (int count = builder_.Between(1, 4); count > 0; --count) {
      v1::Script::Step& step = At(tick + builder_.Between(0, builder_.calm_tick / 2));
      step.set_restore(builder_.AnyOf(snapshots));
      if (builder_.Has("damage") && builder_.Chance(0.7))
        step.set_damage(builder_.Between(1, 9999));
    }
  }

  // Each round raises two events.
  void FillQueue() {
    const int tick = builder_.Between(0, 12);
    At(0).set_hold_events(true);
    for (int rounds = builder_.Between(28, 34); rounds > 0; --rounds) {
      prop_.graph ? Go(tick, first_node_) : At(tick).set_begin("");
      At(tick).set_cancel(v1::Script::PLAYER_REQUEST);
    }
  }

  ScenarioBuilder& builder_;
  v1::Agent& agent_;
  const ScenarioBuilder::Prop& prop_;
  std::string first_node_;
};

}  // namespace

void GenerateClimbers(ScenarioBuilder& builder) {
  if (!builder.Has("scripted_climbers") || builder.props.empty()) return;
  const std::string profile = GenerateClimbingProfile(builder, "climber").name();
  std::vector<std::string> snapshots;
  for (int count = builder.Between(1, 3); count > 0; --count) {
    v1::Agent& agent = *builder.spec().add_agents();
    agent.set_name(std::format("climber{}", builder.spec().agents_size()));
    agent.set_profile(profile);
    const ScenarioBuilder::Prop& prop =
        builder.Chance(0.5) ? builder.props.front() : builder.AnyOf(builder.props);
    ScriptWriter(builder, agent, prop).Write(snapshots);
  }
}

}  // namespace foothold::sim
