// Things to climb, their anchor graphs, and the profiles that climb them.
#include <cmath>
#include <format>
#include <string>
#include <utility>

#include "foothold/climbing/bake.h"
#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/core/math.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

// A ledge all round the top, and a ladder up the -Y side.
climbing::BakeRequest RequestFor(ScenarioBuilder& builder, const ScenarioBuilder::Prop& prop) {
  const Vec3 half = prop.size / 2;
  climbing::BakeRequest request = {prop.body, prop.body, {.slots = builder.OneOf({1, 1, 2})}};
  climbing::LedgeSource& rim =
      request.ledges.emplace_back(climbing::LedgeSource{.id = "rim", .closed = true});
  for (const Vec2 side :
       {Vec2{0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}, {1, 0}, {1, 1}}) {
    rim.points.push_back({side.x * half.x, side.y * half.y, half.z});
    rim.normals.push_back(WithZ(side, 0));
  }
  request.ladders.push_back({.id = "ladder",
                             .bottom_center = {0, -half.y, 1.2 - half.z},
                             .normal = {0, -1, 0},
                             .rung_count = 1 + std::lround((prop.size.z - 1.2) / 0.3)});
  return request;
}

// The kinds of node and edge that no bake makes.
void AddGymnastics(const ScenarioBuilder::Prop& prop, climbing::GraphDefinition& graph) {
  using climbing::EdgeKind;
  using climbing::NodeKind;
  const climbing::AnchorNode rim = graph.nodes[*graph.FindNode("rim.0")];
  graph.nodes[*graph.FindNode("rim.3")].kind = NodeKind::kCornerInner;
  const auto add = [&](const char* id, NodeKind kind, const Vec3& offset) -> climbing::Grip& {
    return graph.nodes.emplace_back(id, kind, ToWorld({offset}, rim.grip), rim.slots).grip;
  };
  add("pole", NodeKind::kPole, {0, 1, 0});
  add("bar", NodeKind::kBar, {1, 1.2, 0});
  for (const auto& [id, x] : {std::pair{"beam.0", -0.4}, {"beam.1", 0.4}}) {
    climbing::Grip& grip = add(id, NodeKind::kBeam, {x, -prop.size.y / 2, 0});
    grip.normal = {0, 0, 1};
    grip.feet = grip.position;
  }
  graph.edges.push_back({"rim.0", "pole", EdgeKind::kSwing});
  graph.edges.push_back({"pole", "bar", EdgeKind::kSwing, true});
  graph.edges.push_back({"pole", "rim.0", EdgeKind::kJump});
  graph.edges.push_back({"beam.0", "beam.1", EdgeKind::kBalance, true});
  climbing::Normalize(graph);
}

void Rig(ScenarioBuilder& builder, ScenarioBuilder::Prop& prop) {
  const climbing::BakeRequest request = RequestFor(builder, prop);
  prop.graph = climbing::Bake(request)->graph;
  const bool gymnastic = builder.Chance(0.5);
  if (gymnastic) AddGymnastics(prop, *prop.graph);
  v1::AnchorGraph& graph = *builder.spec().mutable_world()->add_anchor_graphs();
  graph.set_name(prop.body);
  graph.set_body(prop.body);
  graph.set_file(
      builder.AddFile(prop.body + ".json", gymnastic ? Encode(*prop.graph) : Encode(request)));

  for (int count = builder.Between(0, 2); count > 0; --count) {
    v1::Event::ReloadGraph& reload = *builder.EventAt(builder.AnyTick()).mutable_reload_graph();
    reload.set_graph(graph.name());
    reload.set_file(graph.file());
    if (builder.Has("damage") && builder.Chance(0.6)) reload.set_damage(builder.Between(1, 3));
  }
}

void SetMoving(ScenarioBuilder& builder, v1::Body& body) {
  body.set_motion(v1::Body::KINEMATIC);
  if (builder.Chance(0.5)) {
    Put({builder.Number(-0.4, 0.4), builder.Number(-0.4, 0.4), builder.Number(0, 0.2)},
        body.mutable_velocity());
    body.set_yaw_degrees_per_second(builder.Between(-20, 20));
    builder.EventAt(builder.calm_tick).set_remove(body.name());
    return;
  }
  v1::Event::Move& move = *builder.EventAt(builder.AnyTick()).mutable_move();
  move.set_body(body.name());
  Put({body.position().x() + builder.Number(-3, 3), body.position().y() + builder.Number(-3, 3),
       body.position().z()},
      move.mutable_to());
  move.set_duration_ticks(builder.Ticks(builder.OneOf({0.2, 1.0, 2.0})));
}

void AddProp(ScenarioBuilder& builder, bool rigged) {
  const std::optional<Vec3> place = builder.FreePlace(builder.Chance(0.7) ? 2.2 : 1);
  if (!place) return;
  const Vec3 size =
      rigged ? Vec3{builder.Number(1.6, 3), builder.Number(1.6, 3), builder.Number(2, 3)}
             : builder.OneOf<Vec3>(
                   {{builder.Number(2, 9), builder.Number(0.05, 0.8), builder.Number(0.4, 1.1)},
                    {builder.Number(2, 4), builder.Number(1.4, 3), builder.Number(0.5, 2.3)}});
  const int yaw = builder.Yaw();
  v1::Body& body = builder.AddBox("prop", size, *place + Vec3{0, 0, size.z / 2}, yaw);
  ScenarioBuilder::Prop& prop =
      builder.props.emplace_back(body.name(), Pose{*place, Quat::FromYaw(Radians(yaw))}, yaw, size);
  for (int i = 0; i <= 2 * size.x; ++i)
    builder.Take(ToWorld(prop.pose, {(i - size.x) / 2, 0, 0}), size.y / 2 + 0.25);
  if (size.y > 1) builder.tops.push_back(*place + Vec3{0, 0, size.z});
  if (builder.Has("moving_props")) SetMoving(builder, body);
  if (rigged) Rig(builder, prop);
  if (builder.Chance(0.15))
    builder.AddBox("ceiling", {2, 2, 0.2}, *place + Vec3{0, 0, size.z + builder.Number(1.2, 2.2)},
                   yaw);
}

void AddClip(ScenarioBuilder& builder, const char* action, v1::Profile::Climbing& climbing) {
  v1::Clip& clip = *climbing.add_clips();
  clip.set_action(action);
  for (const char* name : {"contact.left_hand", "contact.right_hand", "collision.compact",
                           "branch.open", "branch.close", "land"}) {
    if (builder.Chance(0.3)) continue;
    v1::Clip::Notify& notify = *clip.add_notifies();
    notify.set_name(name);
    notify.set_time(builder.Number(0, 1));
  }
  clip.set_ignore_traversed_shape(builder.Chance(0.15));
  if (builder.Chance(0.6)) return;
  if (builder.Chance(0.3)) clip.set_policy(v1::Clip::PRESERVE_SUPPLIED_DELTA);
  for (const double time : {0.0, 0.5, 1.0}) {
    v1::Clip::Key& key = *clip.add_root();
    key.set_time(time);
    Put({time * builder.Number(0.5, 2), 0, time * builder.Number(0, 1.5)}, key.mutable_position());
    if (builder.Chance(0.2)) key.mutable_pelvis_offset()->set_z(builder.Number(-0.5, 0.5));
  }
}

void VaryAction(ScenarioBuilder& builder, climbing::Action& action) {
  if (builder.Chance(0.3)) action.duration_ns = builder.Between(50, 900) * int64_t{1'000'000};
  if (builder.Chance(0.3)) action.stamina_cost = static_cast<float>(builder.Between(1, 4));
  if (builder.Chance(0.3)) action.cancel_window_end = 0.3F;
  if (builder.Chance(0.1)) action.required_notifies = {"land"};
  if (builder.Chance(0.2))
    action.landing_policy = static_cast<climbing::LandingPolicy>(builder.Between(0, 2));
}

std::string ProfileDocument(ScenarioBuilder& builder) {
  const Vec2 size = {builder.Number(0.2, 0.4), builder.Number(1.5, 2)};
  climbing::Profile profile =
      climbing::BuiltInProfile(static_cast<float>(size.x), static_cast<float>(size.y), 0.03F);
  profile.stamina_policy = climbing::StaminaPolicy::kUseIfPresent;
  profile.max_platform_speed = builder.OneOf({1.0F, 8.0F});
  profile.input_buffer_ticks = builder.Between(1, 12);
  for (climbing::Action& action : profile.actions) VaryAction(builder, action);
  return Encode(profile);
}

}  // namespace

void GenerateProps(ScenarioBuilder& builder) {
  if (!builder.Has("scripted_climbers") && !builder.Has("navigating_climbers")) return;
  if (builder.Has("anchor_graphs")) AddProp(builder, /*rigged=*/true);
  for (int count = builder.Between(builder.props.empty() ? 1 : 0, 2); count > 0; --count)
    AddProp(builder, /*rigged=*/false);
  if (!builder.Has("reloads")) return;
  builder.AddFile("other_profile.json", ProfileDocument(builder));
  const climbing::Profile built_in = climbing::BuiltInProfile(0.3F, 1.8F, 0.03F);
  climbing::Action action = builder.AnyOf(built_in.actions);
  VaryAction(builder, action);
  builder.AddFile("action.json", Encode(action));
}

v1::Profile& GenerateClimbingProfile(ScenarioBuilder& builder, const std::string& name) {
  v1::Profile& profile = *builder.spec().add_profiles();
  profile.set_name(name);
  v1::Profile::Climbing& climbing = *profile.mutable_climbing();
  climbing.set_mode(static_cast<v1::SelectionMode>(builder.Between(0, 1)));
  if (builder.Has("starved_budgets") && builder.Chance(0.4))
    climbing.set_query_budget(builder.Between(5, 80));
  if (builder.Has("climbing_documents")) {
    climbing.set_file(builder.AddFile(name + ".json", ProfileDocument(builder)));
    climbing.mutable_stamina()->set_capacity(builder.Between(3, 12));
    climbing.mutable_stamina()->set_regain_per_second(builder.Between(1, 4));
  }
  for (const char* action : {"vault", "mantle", "ledge_grab", "climb_up", "slide", "shimmy"}) {
    if (builder.Has("clips") && builder.Chance(0.6)) AddClip(builder, action, climbing);
  }
  return profile;
}

}  // namespace foothold::sim
