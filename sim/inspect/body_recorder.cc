#include "sim/inspect/body_recorder.h"

#include <format>
#include <utility>
#include <variant>

#include "reports/format/text.h"
#include "sim/inspect/drawing.h"

namespace foothold::sim {
namespace {

constexpr Aabb kEverywhere = {{-1e12, -1e12, -1e12}, {1e12, 1e12, 1e12}};

}  // namespace

BodyRecorder::BodyRecorder(const Simulation& simulation, int64_t most_triangles,
                           reports::Model& model)
    : simulation_(simulation),
      world_(dynamic_cast<const ShapeWorld&>(simulation.world().collision())),
      model_(model),
      triangles_left_(most_triangles),
      graphs_(simulation.graph_set().graphs().size()) {
  AddBodiesIn(kEverywhere, 0);
  FollowGraphs(0);
  bytes_ = 0;
}

void BodyRecorder::Sample(Tick now, std::span<const nav::Cell> changed) {
  for (auto drawn = bodies_.begin(); drawn != bodies_.end();)
    drawn = Follow(drawn->second, now) ? std::next(drawn) : bodies_.erase(drawn);
  const PhysicsWorld& physics = simulation_.world().physics();
  for (size_t index = 0; index < physics.body_count(); ++index) {
    const BodyHandle body = physics.handle(index);
    if (body && !bodies_.contains(body.slot)) AddBodiesIn(kEverywhere, now);
    // One without shapes is never found.
    if (body) bodies_.try_emplace(body.slot, Drawn{body});
  }
  // Any other new body is one of churn's boxes.
  for (const nav::Cell cell : changed) {
    const Rect area = simulation_.world().map().grid().Area({cell, cell});
    AddBodiesIn({WithZ(area.min, kEverywhere.min.z), WithZ(area.max, kEverywhere.max.z)}, now);
  }
  FollowGraphs(now);
}

void BodyRecorder::AddBodiesIn(const Aabb& box, Tick now) {
  constexpr int64_t kBytesPerTriangle = 8;
  const nav::Grid& grid = simulation_.world().map().grid();
  std::vector<ShapeHandle> shapes;
  world_.ShapesIn(box, {}, shapes);
  std::map<uint32_t, std::pair<BodyHandle, reports::Model::Item>> found;
  for (const ShapeHandle shape : shapes) {
    if (bodies_.contains(world_.BodyOf(shape).slot)) continue;
    const ShapeWorld::ShapeInfo info = *world_.Describe(shape);
    auto& [body, item] = found[info.body.slot];
    body = info.body;
    DrawShape(info.shape, grid.Area(grid.all()), item.geometry);
    has_meshes_ = has_meshes_ || std::holds_alternative<MeshShape>(info.shape.shape);
    if (std::holds_alternative<GroundShape>(info.shape.shape)) item.colour = tint::kGround;
  }
  for (auto& [slot, entry] : found) {
    auto& [body, item] = entry;
    const Pose pose = world_.StateOf(body)->pose;
    Drawn& drawn = bodies_[slot] = {.body = body, .first = pose, .last = pose};
    const int64_t triangles = std::ssize(item.geometry.triangles) / 3;
    if (triangles > triangles_left_) {
      ++left_out_;
      continue;
    }
    triangles_left_ -= triangles;
    bytes_ += kBytesPerTriangle * triangles;
    const PhysicsWorld& physics = simulation_.world().physics();
    item.name = physics.NameOf(body);
    const bool named = physics.FindBody(item.name).has_value();
    if (item.colour == 0)
      item.colour = !named && item.name == "obstacle" ? tint::kObstacle : tint::kBody;
    item.text = reports::Counted(triangles, "triangle") + " as drawn.";
    item.from = now;
    drawn.item = model_.items.size();
    model_.items.push_back(std::move(item));
  }
}

void BodyRecorder::FollowGraphs(Tick now) {
  for (size_t index = 0; index < graphs_.size(); ++index) {
    const climbing::AnchorGraph* graph = simulation_.graph_set().graphs()[index].get();
    if (graph != nullptr && (graph->stale() || !world_.IsValid(graph->body()))) graph = nullptr;
    std::optional<Drawn>& drawn = graphs_[index];
    if (drawn &&
        (graph == nullptr || graph->generation() != drawn->generation || !Follow(*drawn, now))) {
      model_.items[*drawn->item].until = now;
      drawn.reset();
    }
    if (drawn || graph == nullptr) continue;
    const Pose pose = world_.StateOf(graph->body())->pose;
    drawn = {graph->body(), model_.items.size(), pose, pose, graph->generation()};
    model_.items.push_back(DrawGraph(*graph, pose));
    model_.items.back().from = now;
  }
}

bool BodyRecorder::Follow(Drawn& drawn, Tick now) {
  constexpr double kLeastMove = 0.001;
  constexpr int64_t kBytesPerMotion = 16;
  const std::optional<BodyState> state = world_.StateOf(drawn.body);
  if (!drawn.item) return state.has_value();
  reports::Model::Item& item = model_.items[*drawn.item];
  if (!state) {
    item.until = now;
    return false;
  }
  const Quat turn = state->pose.rotation * Inverse(drawn.last.rotation);
  if (Distance(state->pose.position, drawn.last.position) + Length(Vec3{turn.x, turn.y, turn.z}) <
      kLeastMove)
    return true;
  drawn.last = state->pose;
  const auto [shift, rotation] = drawn.last * Inverse(drawn.first);
  item.motion.push_back({now, shift, {rotation.x, rotation.y, rotation.z, rotation.w}});
  bytes_ += kBytesPerMotion;
  return true;
}

}  // namespace foothold::sim
