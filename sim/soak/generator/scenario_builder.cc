#include "sim/soak/generator/scenario_builder.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "foothold/nav/grid.h"
#include "reports/format/text.h"
#include "sim/oracle/hazard_finder.h"

namespace foothold::sim {
namespace {

struct Feature {
  std::string_view name;
  double weight = 1;       // Costly ones are rarer.
  std::string_view needs;  // An earlier feature.
};

constexpr Feature kFeatures[] = {
    {"ramps", 0.6},
    {"stairs", 0.6},
    {"bridges", 0.4},
    {"clutter", 0.6},
    {"blocks"},
    {"doors"},
    {"movers", 0.6},
    {"lifts", 0.3},
    {"shuttles", 0.25},
    {"fast_bodies", 0.3},
    {"crates", 0.2},
    {"mjcf", 0.08},
    {"meshes", 0.6},
    {"hills", 0.15},
    {"no_ground", 0.4},
    {"destruction"},
    {"costs"},
    {"churn"},
    {"churn_kinds", 1.5, "churn"},
    {"patches", 0.25},
    {"people", 0.5},
    {"tracks", 0.25},
    {"hinges", 0.5},
    {"loops", 0.4},
    {"profiles", 1.5},
    {"crowds"},
    {"chases", 0.7},
    {"players", 0.5},
    {"solid_agents", 1.4},
    {"new_goals"},
    {"new_profiles", 1, "profiles"},
    {"late_results"},
    {"reordered_results"},
    {"starved_budgets"},
    {"merging", 0.6},
    {"guard_policies"},
    {"lagging_map", 0.7},
    {"sensing", 0.7},
    {"waiting", 0.4},
    {"acceptance", 0.6},
    {"shadows", 1.5},
    {"onlookers", 0.3},
    {"restores"},
    {"navigating_climbers", 0.25},
    {"scripted_climbers"},
    {"anchor_graphs", 1.2},
    {"moving_props"},
    {"climbing_documents", 1.5},
    {"clips", 1.2},
    {"random_presses", 1.5, "scripted_climbers"},
    {"cancels", 1, "scripted_climbers"},
    {"reloads", 1, "scripted_climbers"},
    {"snapshots", 1.5, "scripted_climbers"},
    {"damage", 1.5},
    {"held_events", 0.5, "scripted_climbers"},
};

double Rounded(double value, double parts) { return std::round(value * parts) / parts + 0.0; }

}  // namespace

std::vector<std::string_view> FeatureNames() {
  std::vector<std::string_view> names;
  for (const Feature& feature : kFeatures) names.push_back(feature.name);
  return names;
}

void Put(const Vec3& point, v1::Vec3* field) {
  field->set_x(Rounded(point.x, 1000));
  field->set_y(Rounded(point.y, 1000));
  field->set_z(Rounded(point.z, 1000));
}

// Each seed leaves most features out, since one feature often keeps another from going far.
ScenarioBuilder::ScenarioBuilder(uint64_t seed, int attempt) : random_(seed, "soak", attempt) {
  const double density = RandomStream(seed, "soak density").Uniform(0.1, 0.55);
  for (const auto& [name, weight, needs] : kFeatures) {
    if (RandomStream(seed, name).Chance(density * weight) && (needs.empty() || Has(needs)))
      generated.features.emplace_back(name);
  }
}

bool ScenarioBuilder::Has(std::string_view feature) const {
  FOOTHOLD_CHECK(std::ranges::find(kFeatures, feature, &Feature::name) != std::end(kFeatures),
                 "a feature is listed");
  return std::ranges::find(generated.features, feature) != generated.features.end();
}

double ScenarioBuilder::Number(double low, double high) {
  return Rounded(random_.Uniform(low, high), 100);
}

int ScenarioBuilder::Ticks(double seconds) const {
  return static_cast<int>(std::ceil(seconds * generated.spec.tick_rate_hz()));
}

v1::Event& ScenarioBuilder::EventAt(int tick) {
  v1::Event& event = *spec().add_events();
  event.set_tick(std::min(tick, calm_tick));
  return event;
}

std::optional<Vec3> ScenarioBuilder::FreePlace(double clearance) {
  constexpr int kTries = 60;
  const nav::Grid grid = {floor.columns, floor.rows, floor.cell_size, floor.origin};
  for (int attempt = 0; attempt < kTries; ++attempt) {
    const nav::Cell cell = {Between(0, grid.columns - 1), Between(0, grid.rows - 1)};
    Vec2 point = grid.Centre(cell);
    if (Chance(0.5)) point += Vec2{Number(-0.5, 0.5), Number(-0.5, 0.5)} * grid.cell_size;
    bool free = std::ranges::all_of(taken_, [&](const Disc& disc) {
      return Distance(point, disc.centre) >= disc.radius + clearance;
    });
    nav::CellRect{cell, cell}
        .Grown(nav::Floor(clearance / grid.cell_size) + 1)
        .ForEach([&](nav::Cell near) {
          free = free && (floor.IsFloor(near.x, near.y) ||
                          GapBetween(point, point, grid.Area({near, near})) >= clearance);
        });
    if (free) return WithZ(point, 0);
  }
  return std::nullopt;
}

v1::Body& ScenarioBuilder::AddBody(std::string_view kind, const Vec3& centre, int yaw_degrees) {
  v1::Body& body = *spec().mutable_world()->add_bodies();
  body.set_name(std::format("{}{}", kind, spec().world().bodies_size()));
  Put(centre, body.mutable_position());
  body.set_yaw_degrees(yaw_degrees);
  return body;
}

v1::Body& ScenarioBuilder::AddBox(std::string_view kind, const Vec3& size, const Vec3& centre,
                                  int yaw_degrees) {
  v1::Body& body = AddBody(kind, centre, yaw_degrees);
  Put(size, body.mutable_box());
  return body;
}

const std::string& ScenarioBuilder::AddFile(const std::string& name, std::string content) {
  return generated.files.insert_or_assign(name, std::move(content)).first->first;
}

GeneratedScenario Generate(uint64_t seed, int attempt) {
  ScenarioBuilder builder(seed, attempt);
  v1::Scenario& spec = builder.spec();
  spec.set_name(std::format("soak_{}", seed));
  spec.set_description(reports::Join(builder.generated.features, " "));
  spec.set_seed(seed);
  // Links are validated anew on each tick on which something near them moves.
  const bool costly = builder.Has("navigating_climbers");
  spec.set_tick_rate_hz(costly ? 20 : builder.OneOf({20, 30, 30, 60}));
  builder.calm_tick = builder.Ticks(builder.Number(2, costly ? 3 : 6));
  // Only a bound: a soak stops as soon as all is calm.
  spec.set_max_ticks(builder.calm_tick + builder.Ticks(300));
  if (builder.Chance(0.1)) spec.set_warmup_ticks(builder.AnyTick());
  for (const auto stage :
       {GenerateGround, GenerateLevel, GenerateProps, GenerateBodies, GenerateClimbers,
        GenerateWalkers, GenerateNavigation, GenerateKnowledge, TurnBoxesIntoMeshes})
    stage(builder);
  GenerateMovers(builder);

  v1::Audit& audit = *spec.mutable_audit();
  for (int twins = builder.Has("restores") ? builder.Between(1, 2) : 0; twins > 0; --twins)
    audit.add_restore_at_ticks(builder.AnyTick());
  std::stable_sort(spec.mutable_events()->pointer_begin(), spec.mutable_events()->pointer_end(),
                   [](const v1::Event* a, const v1::Event* b) { return a->tick() < b->tick(); });
  return std::move(builder.generated);
}

}  // namespace foothold::sim
