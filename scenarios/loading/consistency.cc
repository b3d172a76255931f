#include <cstdint>
#include <format>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/core/vec.h"
#include "runtime/core/spelling.h"
#include "scenarios/loading/stages.h"
#include "scenarios/loading/text/words.h"
#include "scenarios/schema/limits.h"

namespace foothold::scenarios {
namespace {

template <typename T>
using List = google::protobuf::RepeatedPtrField<T>;

// The names in one list, with the index of each.
struct Names {
  std::string_view noun;
  std::map<std::string_view, int> indices;
};

constexpr int kNotABody = -1;  // The index of a mesh among the names of bodies.

double Magnitude(const v1::Vec3& v) { return Length(Vec3{v.x(), v.y(), v.z()}); }

class Checker {
 public:
  Checker(const v1::Scenario& spec, const Document& document) : spec_(spec), document_(document) {}

  Status Run() {
    const v1::World& world = spec_.world();
    FOOTHOLD_RETURN_IF_ERROR(Declare(world.bodies(), "world.bodies", bodies_));
    FOOTHOLD_RETURN_IF_ERROR(Declare(world.meshes(), "world.meshes", meshes_));
    FOOTHOLD_RETURN_IF_ERROR(Declare(world.anchor_graphs(), "world.anchor_graphs", graphs_));
    FOOTHOLD_RETURN_IF_ERROR(Declare(spec_.profiles(), "profiles", profiles_));
    FOOTHOLD_RETURN_IF_ERROR(Declare(spec_.agents(), "agents", agents_));

    FOOTHOLD_RETURN_IF_ERROR(CheckEach(world.bodies(), "world.bodies"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(world.meshes(), "world.meshes"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(world.anchor_graphs(), "world.anchor_graphs"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(spec_.profiles(), "profiles"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(spec_.agents(), "agents"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(spec_.crowds(), "crowds"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(spec_.events(), "events"));
    FOOTHOLD_RETURN_IF_ERROR(CheckEach(spec_.expect(), "expect"));
    FOOTHOLD_RETURN_IF_ERROR(CheckShadows());
    if (spec_.warmup_ticks() >= spec_.max_ticks()) {
      return Invalid("warmup_ticks",
                     std::format("must be less than max_ticks, which is {}", spec_.max_ticks()));
    }
    return CheckChurn();
  }

 private:
  Error Invalid(std::string_view path, std::string message) const {
    return document_.Fail("invalid_value", path, std::move(message));
  }
  Error Missing(std::string_view path, std::string_view what) const {
    return document_.Fail("missing_field", path, std::format("needs {}", what));
  }

  template <typename T>
  Status CheckEach(const List<T>& list, std::string_view path) {
    for (int i = 0; i < list.size(); ++i)
      FOOTHOLD_RETURN_IF_ERROR(Check(list[i], ItemPath(path, i)));
    return {};
  }

  template <typename T>
  Status Declare(const List<T>& list, std::string_view path, Names& names) const {
    for (int i = 0; i < list.size(); ++i) {
      const std::string& name = list[i].name();
      if (name.empty()) return Missing(ItemPath(path, i), "a name");
      if (const auto [earlier, added] = names.indices.emplace(name, i); !added) {
        return document_.Fail("duplicate_name", ItemPath(path, i) + ".name",
                              std::format("duplicate name {}: {} has the same name", Quoted(name),
                                          ItemPath(path, earlier->second)));
      }
    }
    return {};
  }

  Status Refer(const Names& names, const std::string& name, std::string_view path) const {
    if (names.indices.contains(name)) return {};
    if (name.empty()) return Missing(path, std::format("the {}'s name", names.noun));
    std::vector<std::string> known;
    known.reserve(names.indices.size());
    for (const auto& [other, index] : names.indices) known.emplace_back(other);
    return document_.Fail(
        "unknown_name", path,
        std::format("unknown {} {}{}", names.noun, Quoted(name), DidYouMean(name, known)));
  }

  Status ReferToProfile(const std::string& name, std::string_view path) const {
    return name.empty() ? Status() : Refer(profiles_, name, path);
  }

  // Only the engine knows the bodies of an MJCF model.
  Status ReferToBody(const std::string& name, std::string_view path) const {
    if (!name.empty() && !spec_.world().mjcf_file().empty()) return {};
    return Refer(bodies_, name, path);
  }

  Status CheckSpeed(const v1::Vec3& velocity, std::string_view path) const {
    if (Magnitude(velocity) <= kFastest) return {};
    return Invalid(path, std::format("must be at most {} m/s", kFastest));
  }

  Status CheckCapsule(double radius, double height, const std::string& path) const {
    if (height >= 2 * radius) return {};
    return Invalid(path + ".height",
                   std::format("a capsule's height includes its caps, so it must be at least twice "
                               "the radius: {}, not {}",
                               Decimal(2 * radius), Decimal(height)));
  }

  Status CheckShape(const v1::Body& body, const std::string& path) const {
    if (body.shape_case() == v1::Body::SHAPE_NOT_SET) {
      return Missing(path, "a shape: box, sphere_radius, cylinder or capsule");
    }
    if (body.has_capsule()) {
      return CheckCapsule(body.capsule().radius(), body.capsule().height(), path + ".capsule");
    }
    if (!body.has_box()) return {};
    // A Vec3 has the range of a coordinate, but a box's extents are sizes, like a radius.
    const Range sizes = RangeOf(*v1::Body::descriptor()->FindFieldByName("sphere_radius"));
    const v1::Vec3& box = body.box();
    for (const auto& [axis, extent] : {std::pair{'x', box.x()}, {'y', box.y()}, {'z', box.z()}}) {
      if (extent >= sizes.low && extent <= sizes.high) continue;
      return Invalid(std::format("{}.box.{}", path, axis),
                     std::format("must be from {} to {}, not {}", Decimal(sizes.low),
                                 Decimal(sizes.high), Decimal(extent)));
    }
    return {};
  }

  Status Check(const v1::Body& body, const std::string& path) {
    FOOTHOLD_RETURN_IF_ERROR(CheckShape(body, path));
    if (body.has_id() && !body_ids_.insert(body.id()).second) {
      return Invalid(path + ".id", std::format("an earlier body has the id {}", body.id()));
    }
    if (body.motion() == v1::Body::DYNAMIC && ++dynamic_bodies_ > kMostDynamicBodies) {
      return LimitExceeded(document_.places.Of(path), kMostDynamicBodies, "dynamic bodies");
    }
    const bool moves = Magnitude(body.velocity()) > 0;
    if (body.motion() == v1::Body::STATIC && (moves || body.yaw_degrees_per_second() != 0)) {
      return Invalid(path + (moves ? ".velocity" : ".yaw_degrees_per_second"),
                     "a static body has no velocity; give it motion: KINEMATIC or DYNAMIC");
    }
    return CheckSpeed(body.velocity(), path + ".velocity");
  }

  // From here on a mesh's name counts as a body's.
  Status Check(const v1::Mesh& mesh, const std::string& path) {
    const auto [body, added] = bodies_.indices.emplace(mesh.name(), kNotABody);
    if (added) return {};
    return document_.Fail("duplicate_name", path + ".name",
                          std::format("duplicate name {}: {} has the same name",
                                      Quoted(mesh.name()), ItemPath("world.bodies", body->second)));
  }

  Status Check(const v1::AnchorGraph& graph, const std::string& path) const {
    if (graph.file().empty()) return Missing(path, "a file");
    return ReferToBody(graph.body(), path + ".body");
  }

  Status Check(const v1::Profile& profile, const std::string& path) const {
    FOOTHOLD_RETURN_IF_ERROR(CheckCapsule(profile.radius(), profile.height(), path));
    if (profile.step_height() < profile.height() / 2) return {};
    return Invalid(path + ".step_height",
                   std::format("must be less than half the height of {}, not {}",
                               Decimal(profile.height()), Decimal(profile.step_height())));
  }

  Status Check(const v1::Agent& agent, const std::string& path) {
    FOOTHOLD_RETURN_IF_ERROR(ReferToProfile(agent.profile(), path + ".profile"));
    if (!agent.has_chase()) return CheckEach(agent.script().steps(), path + ".script.steps");
    if (agent.chase() == agent.name())
      return Invalid(path + ".chase", "an agent cannot chase itself");
    return Refer(agents_, agent.chase(), path + ".chase");
  }

  Status Check(const v1::Script::Step& step, const std::string& path) const {
    if (step.damage() != 0 && !step.has_restore() && !step.has_reload())
      return Invalid(path + ".damage", "can only be used with `restore` or `reload`");
    switch (step.input_case()) {
      case v1::Script::Step::kWalk:
        return CheckSpeed(step.walk(), path + ".walk");
      case v1::Script::Step::kPress:
        if (step.press() != v1::Script::PRESS_UNSPECIFIED) return {};
        return Invalid(path + ".press", "must name a button, such as JUMP");
      case v1::Script::Step::kAnchor:
        if (step.anchor().node().empty()) return Missing(path + ".anchor", "a node");
        return Refer(graphs_, step.anchor().graph(), path + ".anchor.graph");
      case v1::Script::Step::kMigrate:
        if (step.migrate().node().empty()) return Missing(path + ".migrate", "a node");
        return Refer(graphs_, step.migrate().graph(), path + ".migrate.graph");
      case v1::Script::Step::INPUT_NOT_SET:
        return Missing(path, "an input, such as walk, press or anchor");
      default:
        return {};
    }
  }

  Status Check(const v1::Crowd& crowd, const std::string& path) {
    crowd_members_ += crowd.count();
    if (spec_.agents_size() + crowd_members_ > kMostAgents) {
      return LimitExceeded(document_.places.Of(path + ".count"), kMostAgents, "agents in all");
    }
    return ReferToProfile(crowd.profile(), path + ".profile");
  }

  Status Check(const v1::Event& event, const std::string& path) const {
    switch (event.change_case()) {
      case v1::Event::kSpawn:
        return ReferToBody(event.spawn(), path + ".spawn");
      case v1::Event::kRemove:
        return ReferToBody(event.remove(), path + ".remove");
      case v1::Event::kMove:
        return Check(event.move(), path + ".move");
      case v1::Event::kSetCost:
        return Check(event.set_cost(), path + ".set_cost");
      case v1::Event::kSetGoal:
        if (!event.set_goal().has_goal()) return Missing(path + ".set_goal", "a goal");
        return Refer(agents_, event.set_goal().agent(), path + ".set_goal.agent");
      case v1::Event::kSetProfile:
        FOOTHOLD_RETURN_IF_ERROR(
            Refer(agents_, event.set_profile().agent(), path + ".set_profile.agent"));
        return ReferToProfile(event.set_profile().profile(), path + ".set_profile.profile");
      case v1::Event::kReloadGraph:
        if (event.reload_graph().file().empty()) return Missing(path + ".reload_graph", "a file");
        return Refer(graphs_, event.reload_graph().graph(), path + ".reload_graph.graph");
      case v1::Event::CHANGE_NOT_SET:
        break;
    }
    return Missing(
        path, "a change: spawn, remove, move, set_cost, set_goal, set_profile or reload_graph");
  }

  Status Check(const v1::Event::Move& move, const std::string& path) const {
    FOOTHOLD_RETURN_IF_ERROR(ReferToBody(move.body(), path + ".body"));
    const auto body = bodies_.indices.find(move.body());
    if (body != bodies_.indices.end() && body->second != kNotABody &&
        spec_.world().bodies(body->second).motion() == v1::Body::DYNAMIC) {
      return Invalid(path + ".body", Quoted(move.body()) +
                                         " is dynamic, so only physics moves it; "
                                         "give it motion: KINEMATIC");
    }
    return move.has_to() ? Status() : Missing(path, "a destination in 'to'");
  }

  Status Check(const v1::Event::SetCost& area, const std::string& path) const {
    if (area.min().x() <= area.max().x() && area.min().y() <= area.max().y()) return {};
    return Invalid(path + ".max", "must not be below min in x or in y");
  }

  Status Check(const v1::Expectation& expectation, const std::string& path) const {
    if (expectation.value().empty()) return Missing(path, "a value, such as \"metrics.arrived\"");
    if (!expectation.has_min() && !expectation.has_max() && !expectation.has_equals()) {
      return Missing(path, "a bound: min, max or equals");
    }
    if (expectation.has_min() && expectation.has_max() && expectation.min() > expectation.max()) {
      return Invalid(path + ".max", "must not be below min");
    }
    return {};
  }

  // A result holds one entry for each shadow, under its name.
  Status CheckShadows() const {
    std::set<std::string_view> seen;
    for (int i = 0; i < spec_.navigation().shadow_size(); ++i) {
      const std::string& name = spec_.navigation().shadow(i);
      const std::string path = ItemPath("navigation.shadow", i);
      if (name.empty()) return Missing(path, "a strategy's name");
      if (!seen.insert(name).second) {
        return document_.Fail("duplicate_name", path, Quoted(name) + " is listed twice");
      }
    }
    return {};
  }

  Status CheckChurn() const {
    const v1::Churn::Mix& mix = spec_.churn().mix();
    if (!spec_.has_churn() || mix.block() + mix.open() + mix.raise_cost() > 0) return {};
    return Missing("churn.mix", "a weight above 0 for block, open or raise_cost");
  }

  const v1::Scenario& spec_;
  const Document& document_;
  Names bodies_{"body"};
  Names meshes_{"mesh"};
  Names graphs_{"anchor graph"};
  Names profiles_{"profile"};
  Names agents_{"agent"};
  std::set<uint32_t> body_ids_;
  int dynamic_bodies_ = 0;
  int64_t crowd_members_ = 0;
};

}  // namespace

Status CheckConsistency(const v1::Scenario& spec, const Document& document) {
  return Checker(spec, document).Run();
}

}  // namespace foothold::scenarios
