// Things to climb, their anchor graphs, and the profiles that climb them.
#include <cmath>
#include <format>
#include <string>
#include <utility>

#include "runtime/climbing/anchors/bake.h"
#include "runtime/climbing/codec/documents.h"
#include "runtime/climbing/definitions/built_in.h"
#include "runtime/core/math.h"
#include "sim/soak/generator/draft.h"

namespace foothold::sim {
namespace {

// A ledge all round the top, and a ladder up the -Y side.
climbing::BakeRequest RequestFor(Draft& draft, const Draft::Prop& prop) {
  const Vec3 half = prop.size / 2;
  climbing::BakeRequest request = {prop.body, prop.body, {.slots = draft.OneOf({1, 1, 2})}};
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
void AddGymnastics(const Draft::Prop& prop, climbing::GraphDefinition& graph) {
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

void Rig(Draft& draft, Draft::Prop& prop) {
  const climbing::BakeRequest request = RequestFor(draft, prop);
  prop.graph = climbing::Bake(request)->graph;
  const bool gymnastic = draft.Chance(0.5);
  if (gymnastic) AddGymnastics(prop, *prop.graph);
  v1::AnchorGraph& graph = *draft.spec().mutable_world()->add_anchor_graphs();
  graph.set_name(prop.body);
  graph.set_body(prop.body);
  graph.set_file(
      draft.AddFile(prop.body + ".json", gymnastic ? Encode(*prop.graph) : Encode(request)));

  for (int count = draft.Between(0, 2); count > 0; --count) {
    v1::Event::ReloadGraph& reload = *draft.EventAt(draft.AnyTick()).mutable_reload_graph();
    reload.set_graph(graph.name());
    reload.set_file(graph.file());
    if (draft.Has("damage") && draft.Chance(0.6)) reload.set_damage(draft.Between(1, 3));
  }
}

void SetMoving(Draft& draft, v1::Body& body) {
  body.set_motion(v1::Body::KINEMATIC);
  if (draft.Chance(0.5)) {
    Put({draft.Number(-0.4, 0.4), draft.Number(-0.4, 0.4), draft.Number(0, 0.2)},
        body.mutable_velocity());
    body.set_yaw_degrees_per_second(draft.Between(-20, 20));
    draft.EventAt(draft.calm_tick).set_remove(body.name());
    return;
  }
  v1::Event::Move& move = *draft.EventAt(draft.AnyTick()).mutable_move();
  move.set_body(body.name());
  Put({body.position().x() + draft.Number(-3, 3), body.position().y() + draft.Number(-3, 3),
       body.position().z()},
      move.mutable_to());
  move.set_duration_ticks(draft.Ticks(draft.OneOf({0.2, 1.0, 2.0})));
}

void AddProp(Draft& draft, bool rigged) {
  const std::optional<Vec3> place = draft.FreePlace(draft.Chance(0.7) ? 2.2 : 1);
  if (!place) return;
  const Vec3 size =
      rigged ? Vec3{draft.Number(1.6, 3), draft.Number(1.6, 3), draft.Number(2, 3)}
             : draft.OneOf<Vec3>(
                   {{draft.Number(2, 9), draft.Number(0.05, 0.8), draft.Number(0.4, 1.1)},
                    {draft.Number(2, 4), draft.Number(1.4, 3), draft.Number(0.5, 2.3)}});
  const int yaw = draft.Yaw();
  v1::Body& body = draft.AddBox("prop", size, *place + Vec3{0, 0, size.z / 2}, yaw);
  Draft::Prop& prop =
      draft.props.emplace_back(body.name(), Pose{*place, Quat::FromYaw(Radians(yaw))}, yaw, size);
  for (int i = 0; i <= 2 * size.x; ++i)
    draft.Take(ToWorld(prop.pose, {(i - size.x) / 2, 0, 0}), size.y / 2 + 0.25);
  if (size.y > 1) draft.tops.push_back(*place + Vec3{0, 0, size.z});
  if (draft.Has("moving_props")) SetMoving(draft, body);
  if (rigged) Rig(draft, prop);
  if (draft.Chance(0.15))
    draft.AddBox("ceiling", {2, 2, 0.2}, *place + Vec3{0, 0, size.z + draft.Number(1.2, 2.2)}, yaw);
}

void AddClip(Draft& draft, const char* action, v1::Profile::Climbing& climbing) {
  v1::Clip& clip = *climbing.add_clips();
  clip.set_action(action);
  for (const char* name : {"contact.left_hand", "contact.right_hand", "collision.compact",
                           "branch.open", "branch.close", "land"}) {
    if (draft.Chance(0.3)) continue;
    v1::Clip::Notify& notify = *clip.add_notifies();
    notify.set_name(name);
    notify.set_time(draft.Number(0, 1));
  }
  clip.set_ignore_traversed_shape(draft.Chance(0.15));
  if (draft.Chance(0.6)) return;
  if (draft.Chance(0.3)) clip.set_policy(v1::Clip::PRESERVE_SUPPLIED_DELTA);
  for (const double time : {0.0, 0.5, 1.0}) {
    v1::Clip::Key& key = *clip.add_root();
    key.set_time(time);
    Put({time * draft.Number(0.5, 2), 0, time * draft.Number(0, 1.5)}, key.mutable_position());
    if (draft.Chance(0.2)) key.mutable_pelvis_offset()->set_z(draft.Number(-0.5, 0.5));
  }
}

void VaryAction(Draft& draft, climbing::Action& action) {
  if (draft.Chance(0.3)) action.duration_ns = draft.Between(50, 900) * int64_t{1'000'000};
  if (draft.Chance(0.3)) action.stamina_cost = static_cast<float>(draft.Between(1, 4));
  if (draft.Chance(0.3)) action.cancel_window_end = 0.3F;
  if (draft.Chance(0.1)) action.required_notifies = {"land"};
  if (draft.Chance(0.2))
    action.landing_policy = static_cast<climbing::LandingPolicy>(draft.Between(0, 2));
}

std::string ProfileDocument(Draft& draft) {
  const Vec2 size = {draft.Number(0.2, 0.4), draft.Number(1.5, 2)};
  climbing::Profile profile =
      climbing::BuiltInProfile(static_cast<float>(size.x), static_cast<float>(size.y), 0.03F);
  profile.stamina_policy = climbing::StaminaPolicy::kUseIfPresent;
  profile.max_platform_speed = draft.OneOf({1.0F, 8.0F});
  profile.input_buffer_ticks = draft.Between(1, 12);
  for (climbing::Action& action : profile.actions) VaryAction(draft, action);
  return Encode(profile);
}

}  // namespace

void DraftProps(Draft& draft) {
  if (!draft.Has("scripted_climbers") && !draft.Has("navigating_climbers")) return;
  if (draft.Has("anchor_graphs")) AddProp(draft, /*rigged=*/true);
  for (int count = draft.Between(draft.props.empty() ? 1 : 0, 2); count > 0; --count)
    AddProp(draft, /*rigged=*/false);
  if (!draft.Has("reloads")) return;
  draft.AddFile("other_profile.json", ProfileDocument(draft));
  const climbing::Profile built_in = climbing::BuiltInProfile(0.3F, 1.8F, 0.03F);
  climbing::Action action = draft.AnyOf(built_in.actions);
  VaryAction(draft, action);
  draft.AddFile("action.json", Encode(action));
}

v1::Profile& DraftClimbingProfile(Draft& draft, const std::string& name) {
  v1::Profile& profile = *draft.spec().add_profiles();
  profile.set_name(name);
  v1::Profile::Climbing& climbing = *profile.mutable_climbing();
  climbing.set_mode(static_cast<v1::SelectionMode>(draft.Between(0, 1)));
  if (draft.Has("starved_budgets") && draft.Chance(0.4))
    climbing.set_query_budget(draft.Between(5, 80));
  if (draft.Has("climbing_documents")) {
    climbing.set_file(draft.AddFile(name + ".json", ProfileDocument(draft)));
    climbing.mutable_stamina()->set_capacity(draft.Between(3, 12));
    climbing.mutable_stamina()->set_regain_per_second(draft.Between(1, 4));
  }
  for (const char* action : {"vault", "mantle", "ledge_grab", "climb_up", "slide", "shimmy"}) {
    if (draft.Has("clips") && draft.Chance(0.6)) AddClip(draft, action, climbing);
  }
  return profile;
}

}  // namespace foothold::sim
