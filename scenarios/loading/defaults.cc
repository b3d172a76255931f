// The defaults that depend on other fields. The rest are options in scenario.proto.
#include <algorithm>

#include "scenarios/loading/document/rules.h"
#include "scenarios/loading/stages.h"

namespace foothold::scenarios {

void FillProfileDefaults(v1::Profile& profile) {
  const bool has_height = profile.has_height();
  const bool has_step_height = profile.has_step_height();
  FillDefaults(profile);
  if (!has_height) profile.set_height(std::max(profile.height(), 2 * profile.radius()));
  if (!has_step_height)
    profile.set_step_height(std::min(profile.step_height(), profile.height() / 3));
}

void FillScenarioDefaults(v1::Scenario& spec) {
  spec.mutable_navigation();
  spec.mutable_scoring();
  for (v1::Profile& profile : *spec.mutable_profiles()) FillProfileDefaults(profile);
  FillDefaults(spec);
  if (spec.has_churn() && !spec.churn().has_mix())
    spec.mutable_churn()->mutable_mix()->set_block(1);

  for (v1::Movers& movers : *spec.mutable_movers()) {
    if (!movers.has_count() && !movers.has_tracks()) movers.set_count(1);
    if (movers.has_box() && movers.box().z() == 0) movers.mutable_box()->set_z(movers.height());
  }
  for (int i = 0; i < spec.world().bodies_size(); ++i) {
    v1::Body& body = *spec.mutable_world()->mutable_bodies(i);
    if ((body.has_hinge() || body.has_loop()) && body.motion() == v1::Body::STATIC)
      body.set_motion(v1::Body::KINEMATIC);
  }

  const v1::Generator& generator = spec.world().grid().generate();
  if (generator.has_random() && !generator.random().has_obstacle_size()) {
    v1::Grid& grid = *spec.mutable_world()->mutable_grid();
    grid.mutable_generate()->mutable_random()->set_obstacle_size(grid.cell_size());
  }
}

}  // namespace foothold::scenarios
