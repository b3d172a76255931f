// How late, and how partly, the agents learn of changes.
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

void AddSensor(ScenarioBuilder& builder, v1::Sensing& sensing) {
  sensing.set_range(builder.Number(0.2, 6));
  sensing.set_sees_through_walls(builder.Chance(0.2));
  if (builder.Chance(0.3)) sensing.set_field_of_view_degrees(builder.Between(10, 300));
  if (builder.Chance(0.2)) sensing.set_false_obstacles_per_second(builder.Number(0.2, 20));
  if (builder.Chance(0.3)) sensing.set_forget_seconds(builder.Number(0.05, 4));
  // Phantoms and forgetting never stop, so such a run may never be calm.
  if (sensing.false_obstacles_per_second() > 0 || sensing.forget_seconds() > 0)
    builder.spec().set_max_ticks(builder.calm_tick + builder.Ticks(10));
}

}  // namespace

void GenerateKnowledge(ScenarioBuilder& builder) {
  if (builder.Has("lagging_map")) {
    v1::Knowledge& knowledge = *builder.spec().mutable_knowledge();
    if (builder.Chance(0.7)) knowledge.set_delay_seconds(builder.Number(0, 2));
    if (builder.Chance(0.4)) knowledge.set_update_hz(builder.Number(0.5, 10));
    if (builder.Chance(0.4)) knowledge.set_chunks_per_tick(builder.Between(1, 2));
    if (builder.Chance(0.3)) knowledge.set_loss(builder.OneOf({0.1, 0.5, 1.0}));
  }
  if (builder.Has("sensing"))
    AddSensor(builder, *builder.spec().mutable_knowledge()->mutable_sensing());
}

}  // namespace foothold::sim
