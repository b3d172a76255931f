#include "sim/physics/mjcf.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/body_definition.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {
namespace {

Error Unsupported(std::string what) {
  return {"physics.unsupported_geom", "",
          std::move(what) +
              ", which characters cannot collide with; use a level plane, box, sphere, capsule, "
              "cylinder or convex mesh, or set contype and conaffinity to 0"};
}

// Turns a compiled model into bodies, as it poses them at the start.
class BodyReader {
 public:
  explicit BodyReader(const mjModel& model)
      : model_(model), data_(mj_makeData(&model)), hulls_(model.nmesh) {
    mj_kinematics(&model_, data_.get());
  }

  Result<std::vector<Body>> Read() {
    for (int flex = 0; flex < model_.nflex; ++flex) {
      if ((model_.flex_contype[flex] | model_.flex_conaffinity[flex]) != 0) {
        return Unsupported(Describe(mjOBJ_FLEX, flex) + " is deformable");
      }
    }
    // Bodies are numbered depth first, so each top-level body is followed by its tree.
    std::vector<Body> bodies;
    for (int root = 0, end = 1; root < model_.nbody; root = end++) {
      while (end < model_.nbody && model_.body_rootid[end] == root) ++end;
      FOOTHOLD_ASSIGN_OR_RETURN(bodies.emplace_back(), ReadTree(root, end));
    }
    std::ranges::stable_partition(bodies,
                                  [](const Body& body) { return !body.definition.name.empty(); });
    return bodies;
  }

 private:
  std::string NameOf(mjtObj type, int id) const {
    const char* name = mj_id2name(&model_, type, id);
    return name == nullptr ? "" : name;
  }

  std::string Describe(mjtObj type, int id) const {
    const std::string name = NameOf(type, id);
    return name.empty() ? std::format("{} number {}", mju_type2Str(type), id)
                        : std::format("{} \"{}\"", mju_type2Str(type), name);
  }

  Pose PoseOf(int body) const { return ReadPose(data_->xpos, data_->xquat, body); }

  // The body that `body` is rigidly fixed to: the nearest with a joint, or else the top-level one.
  int PartOf(int body) const {
    while (model_.body_jntnum[body] == 0 && model_.body_parentid[body] != 0)
      body = model_.body_parentid[body];
    return body;
  }

  Result<Body> ReadTree(int root, int end) {
    Body body = {{.name = root == 0 ? "" : NameOf(mjOBJ_BODY, root), .pose = PoseOf(root)}};
    if (model_.body_mocapid[root] >= 0) body.definition.motion = Motion::kKinematic;
    if (model_.body_jntnum[root] > 0) body.definition.motion = Motion::kDynamic;
    for (int head = root; head < end; ++head) {
      if (PartOf(head) != head) continue;
      Part part = {.first_shape = body.geoms.size(),
                   .simulated = model_.body_jntnum[head] > 0,
                   .model_body = head};
      if (head != root) part.offset = Inverse(PoseOf(head)) * PoseOf(root);
      for (int member = head; member < end; ++member) {
        if (PartOf(member) == head) FOOTHOLD_RETURN_IF_ERROR(ReadGeoms(member, body));
      }
      part.shape_count = body.geoms.size() - part.first_shape;
      body.parts.push_back(part);
    }
    return body;
  }

  Status ReadGeoms(int member, Body& body) {
    const Pose in_root = Inverse(body.definition.pose) * PoseOf(member);
    for (int i = 0; i < model_.body_geomnum[member]; ++i) {
      const int geom = model_.body_geomadr[member] + i;
      if ((model_.geom_contype[geom] | model_.geom_conaffinity[geom]) == 0) continue;
      FOOTHOLD_ASSIGN_OR_RETURN(Shape shape, ShapeOf(geom));
      const bool buried = member == 0 && model_.geom_type[geom] == mjGEOM_PLANE &&
                          ReadVec(model_.geom_pos, geom).z <= 0;
      if (buried) continue;  // The world has its ground already.
      body.definition.shapes.push_back(
          {std::move(shape), in_root * ReadPose(model_.geom_pos, model_.geom_quat, geom)});
      body.geoms.push_back(geom);
    }
    return {};
  }

  Result<Shape> ShapeOf(int geom) {
    const Vec3 size = ReadVec(model_.geom_size, geom);
    const auto refuse = [&](const char* kind) {
      return Unsupported(std::format("{} of {} is {}", Describe(mjOBJ_GEOM, geom),
                                     Describe(mjOBJ_BODY, model_.geom_bodyid[geom]), kind));
    };
    switch (model_.geom_type[geom]) {
      case mjGEOM_PLANE:
        if (data_->geom_xmat[9 * geom + 8] < 1 - 1e-14) return refuse("a tilted plane");
        return Shape(GroundShape{});
      case mjGEOM_BOX:
        return Shape(BoxShape{size});
      case mjGEOM_SPHERE:
        return Shape(SphereShape{size.x});
      case mjGEOM_CAPSULE:
        return Shape(CapsuleShape{size.x, size.y});
      case mjGEOM_CYLINDER:
        return Shape(CylinderShape{size.x, size.y});
      case mjGEOM_MESH:
        if (const auto hull = HullOf(model_.geom_dataid[geom])) return Shape(HullShape{hull});
        return refuse("a flat mesh");
      case mjGEOM_ELLIPSOID:
        if (size.x == size.y && size.y == size.z) return Shape(SphereShape{size.x});
        return refuse("an ellipsoid");
      case mjGEOM_HFIELD:
        return refuse("a height field");
      default:
        return refuse("a signed distance field");
    }
  }

  // The hull that MuJoCo collides with. Null if the mesh has no volume.
  std::shared_ptr<const ConvexHull> HullOf(int mesh) {
    if (hulls_[mesh]) return hulls_[mesh];
    // A graph holds two counts, a table of edges by vertex, and then the ids of the hull's
    // vertices.
    const int* graph =
        model_.mesh_graphadr[mesh] < 0 ? nullptr : model_.mesh_graph + model_.mesh_graphadr[mesh];
    const int count = graph == nullptr ? model_.mesh_vertnum[mesh] : graph[0];
    std::vector<Vec3> points(count);
    for (int i = 0; i < count; ++i) {
      points[i] = ReadVec(model_.mesh_vert, model_.mesh_vertadr[mesh] +
                                                (graph == nullptr ? i : graph[2 + count + i]));
    }
    if (const auto hull = ConvexHull::Around(points); hull.ok()) hulls_[mesh] = *hull;
    return hulls_[mesh];
  }

  const mjModel& model_;
  Owned<mjData> data_;
  std::vector<std::shared_ptr<const ConvexHull>> hulls_;
};

Status Compile(Mjcf& mjcf) {
  mjcf.spec->compiler.fusestatic = false;  // Events address static bodies by name.
  mjcf.spec->compiler.usethread = false;   // Messages are caught by thread.
  FOOTHOLD_ASSIGN_OR_RETURN(mjcf.model, CompileCopy(*mjcf.spec, mjcf.vfs(), [](mjSpec&) {}));
  return {};
}

}  // namespace

Result<Mjcf> LoadMjcf(const std::filesystem::path& file, const std::optional<FileSource>& source) {
  std::error_code ignored;
  if (!source && !std::filesystem::is_regular_file(file, ignored)) {
    return Error{"physics.missing_file", file.string(), "there is no such file"};
  }
  Mjcf mjcf;
  const Status status = CatchMujocoErrors([&]() -> Status {
    std::array<char, 1024> complaint = {};
    if (source) mjcf.files = std::make_unique<ModelFiles>(*source);
    const std::filesystem::path name =
        source ? source->working_folder / file : std::filesystem::absolute(file);
    mjcf.spec.reset(mj_parseXML(name.c_str(), mjcf.vfs(), complaint.data(), complaint.size()));
    if (!mjcf.spec) return MujocoError(complaint.data());
    FOOTHOLD_RETURN_IF_ERROR(Compile(mjcf));
    FOOTHOLD_ASSIGN_OR_RETURN(mjcf.bodies, BodyReader(*mjcf.model).Read());
    return {};
  });
  if (status.ok()) return mjcf;
  if (mjcf.files) FOOTHOLD_RETURN_IF_ERROR(mjcf.files->refusal());
  return Error{status.error().code, file.string(), status.error().message};
}

Result<Mjcf> EmptyMjcf() {
  Mjcf mjcf;
  FOOTHOLD_RETURN_IF_ERROR(CatchMujocoErrors([&] {
    mjcf.spec.reset(mj_makeSpec());
    mjcf.spec->option.timestep = 0.0025;
    mjcf.spec->option.integrator = mjINT_IMPLICITFAST;
    return Compile(mjcf);
  }));
  return mjcf;
}

}  // namespace foothold::sim
