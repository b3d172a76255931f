#include "foothold/climbing/built_in.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace foothold::climbing {
namespace {

constexpr float kUsualHeight = 1.8F;

// In metres, for a body of the usual height. On a graph the heights bound the distance travelled.
struct BuiltInSpec {
  Kind kind = Kind::kVault;
  int milliseconds = 0;
  float min_height = 0;
  float max_height = 0;
  float landing_forward = 0;
  float apex_height = 0;
  float hands_from = 0;  // When the hands are on the edge, in shares of the duration.
  float hands_until = 0;
};

constexpr BuiltInSpec kBuiltInSpecs[] = {
    {Kind::kVault, 600, 0.3F, 1.05F, 0.9F, 0.4F, 0.25F, 0.6F},
    {Kind::kMantle, 800, 0.3F, 1.8F, 0.15F, 0, 0.15F, 0.8F},
    {Kind::kLedgeGrab, 250, 1.2F, 2.1F, 0, 0.05F, 0.6F, 1},
    {Kind::kClimbUp, 900, 0.9F, 2.1F, 0.15F, 0, 0, 0.8F},
    {Kind::kShimmy, 700, 0, 4, 0, 0, 0.8F, 1},
    {Kind::kCornerInner, 800, 0, 4, 0, 0, 0.8F, 1},
    {Kind::kCornerOuter, 800, 0, 4, 0, 0, 0.8F, 1},
    {Kind::kLedgeJump, 600, 0, 4, 0, 0.3F, 0.85F, 1},
    {Kind::kClimbDown, 900, 0, 3.5F, 0, 0, 0.5F, 1},
    {Kind::kLadderMount, 600, 0, 3.5F, 0, 0, 0.6F, 1},
    {Kind::kLadderClimb, 250, 0, 1.5F, 0, 0, 0.6F, 1},
    {Kind::kLadderDismount, 800, 0, 3.5F, 0, 0, 0, 0.6F},
    {Kind::kWallRun, 800, 0, 0, 3.5F, 0.6F},
    {Kind::kSlide, 700, 0, 0, 2.5F},
    {Kind::kBeamBalance, 1200, 0, 6},
    {Kind::kPoleSwing, 700, 0, 4, 0, 0.3F, 0.85F, 1},
    {Kind::kBarSwing, 700, 0, 4, 0, 0.3F, 0.85F, 1},
};

Action ActionFromSpec(const BuiltInSpec& spec, float scale) {
  Action action = {.id = std::string(NameOf(spec.kind)),
                   .kind = spec.kind,
                   .min_height = spec.min_height * scale,
                   .max_height = spec.max_height * scale,
                   .required_command = Command::kClimb,
                   .duration_ns = spec.milliseconds * int64_t{1'000'000},
                   .landing_forward = spec.landing_forward * scale,
                   .apex_height = spec.apex_height * scale,
                   .hang_body_offset = 0.02F * scale,
                   .hang_feet_below_ledge = 1.55F * scale,
                   .hand_spacing = 0.42F * scale};
  if (spec.hands_until > 0) {
    for (const Limb hand : {Limb::kLeftHand, Limb::kRightHand}) {
      action.contact_constraints.push_back({hand, spec.hands_from, spec.hands_until, 1});
    }
  }
  return action;
}

// One that keeps its speed may lead into another of its sort.
void MakeFlowing(Action& action) {
  action.tags = {"parkour"};
  action.combo_tags = {"flow"};
  action.branch_windows = {{0.8F, 1, "flow"}};
}

void Specialise(Action& action, float scale) {
  switch (action.kind) {
    case Kind::kVault:
      action.max_depth = 1.2F * scale;
      return MakeFlowing(action);
    case Kind::kMantle:
      action.selection_bias = 1;  // What can be vaulted is.
      return;
    case Kind::kClimbUp:
      action.source_modes = kClimbing;
      return;
    case Kind::kLadderMount:
    case Kind::kLadderClimb:
      action.hang_feet_below_ledge = 1.2F * scale;
      return;
    case Kind::kWallRun:
      action.required_command = Command::kSprint;
      action.min_speed = 1.5F;
      MakeFlowing(action);
      // One run after another, each from high on the last one's arc, would climb any wall.
      return action.branch_windows.clear();
    case Kind::kSlide:
      action.required_command = Command::kCrouch;
      action.min_speed = 1.5F;
      return MakeFlowing(action);
    default:
      return;
  }
}

}  // namespace

Profile BuiltInProfile(float radius, float height, float skin) {
  const float scale = height / kUsualHeight;
  Profile profile = {
      .capsule_radius = radius,
      .capsule_height = height,
      .compact_capsule_height = std::max(1.2F * scale, std::lerp(2 * radius, height, 0.25F)),
      .skin = skin,
      .max_probe_distance = radius + 0.9F * scale,
      .max_obstacle_height = 2.1F * scale};
  for (const BuiltInSpec& spec : kBuiltInSpecs)
    Specialise(profile.actions.emplace_back(ActionFromSpec(spec, scale)), scale);

  Action& node_grab = profile.actions.emplace_back(
      ActionFromSpec({Kind::kLedgeGrab, 400, 0, 2.5F, 0, 0.05F, 0.6F, 1}, scale));
  node_grab.id = "node_grab";
  node_grab.probe_recipe = Recipe::kAnchorGraph;
  return profile;
}

}  // namespace foothold::climbing
