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
#include <variant>
#include <vector>

#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/convex_hull.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/body_definition.h"
#include "sim/physics/geom_shapes.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"

namespace foothold::sim {
namespace {

Error Unsupported(std::string what) {
  return {"physics.unsupported_geom", "",
          std::move(what) +
              ", which characters cannot collide with; use another type of geom, or set contype "
              "and conaffinity to 0"};
}

// Turns a compiled model into bodies, as it poses them at the start.
class BodyReader {
 public:
  explicit BodyReader(Mjcf& mjcf)
      : mjcf_(mjcf),
        model_(*mjcf.model),
        data_(mj_makeData(&model_)),
        hulls_(model_.nmesh),
        fields_(model_.nhfield) {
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
      if (!Collides(model_, geom)) continue;
      FOOTHOLD_ASSIGN_OR_RETURN(const PosedShape shape, ShapeOf(geom));
      if (member == 0 && std::holds_alternative<GroundShape>(shape.shape) &&
          ReadVec(model_.geom_pos, geom).z == 0) {
        mjcf_.has_plane_at_zero = true;
        continue;
      }
      const Pose pose = in_root * ReadPose(model_.geom_pos, model_.geom_quat, geom);
      body.definition.shapes.push_back(shape.pose == Pose{} ? PosedShape{shape.shape, pose}
                                                            : pose * shape);
      body.geoms.push_back(geom);
    }
    return {};
  }

  // In the geom's frame.
  Result<PosedShape> ShapeOf(int geom) {
    const Vec3 size = ReadVec(model_.geom_size, geom);
    const auto refuse = [&](const std::string& kind) {
      return Unsupported(std::format("{} of {} is {}", Describe(mjOBJ_GEOM, geom),
                                     Describe(mjOBJ_BODY, model_.geom_bodyid[geom]), kind));
    };
    const int asset = model_.geom_dataid[geom];
    switch (model_.geom_type[geom]) {
      case mjGEOM_PLANE:
        return data_->geom_xmat[9 * geom + 8] < 1 - 1e-14 ? TiltedPlane()
                                                          : PosedShape{GroundShape{}};
      case mjGEOM_BOX:
        return PosedShape{BoxShape{size}};
      case mjGEOM_SPHERE:
        return PosedShape{SphereShape{size.x}};
      case mjGEOM_CAPSULE:
        return PosedShape{CapsuleShape{size.x, size.y}};
      case mjGEOM_CYLINDER:
        return PosedShape{CylinderShape{size.x, size.y}};
      case mjGEOM_MESH:
        if (!hulls_[asset]) ReadHull(asset);
        if (!hulls_[asset]) return refuse("a flat mesh");
        return PosedShape{HullShape{hulls_[asset]}};
      case mjGEOM_ELLIPSOID:
        if (size.x == size.y && size.y == size.z) return PosedShape{SphereShape{size.x}};
        if (const auto hull = HullOfEllipsoid(size)) return PosedShape{HullShape{hull}};
        return refuse("a flat ellipsoid");
      case mjGEOM_HFIELD:
        if (!fields_[asset]) {
          const auto field = MeshOfHeightField(model_, asset);
          if (!field.ok()) return refuse("a height field in which " + field.error().message);
          fields_[asset] = *field;
        }
        return PosedShape{MeshShape{fields_[asset]}};
      default:
        return refuse("a signed distance field");
    }
  }

  void ReadHull(int mesh) {
    // In metres. A smaller hollow makes no difference to a character.
    constexpr double kNotableHollow = 0.1;
    hulls_[mesh] = HullOfMesh(model_, mesh);
    if (!hulls_[mesh]) return;
    const double hollow = DeepestHollow(model_, mesh, *hulls_[mesh]);
    if (hollow < kNotableHollow) return;
    mjcf_.warnings.push_back(
        {"physics.concave_mesh", "",
         std::format("{} is concave, but collides as its convex hull, as in MuJoCo. That fills a "
                     "hollow {:.3g} m deep. To collide with its triangles, name its file in the "
                     "scenario's world.meshes instead",
                     Describe(mjOBJ_MESH, mesh), hollow)});
  }

  Mjcf& mjcf_;
  const mjModel& model_;
  Owned<mjData> data_;
  std::vector<std::shared_ptr<const ConvexHull>> hulls_;
  std::vector<std::shared_ptr<const TriangleMesh>> fields_;
};

Error InModel(const std::filesystem::path& file, Error error) {
  error.where = file.string();
  const auto says = [&](std::string_view words) {
    return error.message.find(words) != std::string::npos;
  };
  if (says("unrecognized plugin") || (says(" plugin ") && says(" not found"))) {
    error.code = "physics.needs_plugin";
    error.message =
        "needs an engine plugin, and Foothold loads none; take the <extension> and what uses it "
        "out of the model. " +
        error.message;
  }
  return error;
}

Status Compile(Mjcf& mjcf) {
  mjcf.spec->compiler.fusestatic = false;  // Events address static bodies by name.
  mjcf.spec->compiler.usethread = false;   // Messages are caught by thread.
  FOOTHOLD_ASSIGN_OR_RETURN(mjcf.model,
                            CompileCopy(*mjcf.spec, mjcf.vfs(), [](mjSpec&) {}, &mjcf.warnings));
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
    const std::optional<Error> warning = TakeMujocoWarning();
    FOOTHOLD_RETURN_IF_ERROR(Compile(mjcf));
    if (warning && mjcf.warnings.empty()) mjcf.warnings.push_back(*warning);
    FOOTHOLD_ASSIGN_OR_RETURN(mjcf.bodies, BodyReader(mjcf).Read());
    return {};
  });
  for (Error& warning : mjcf.warnings) warning.where = file.string();
  if (status.ok()) return mjcf;
  if (mjcf.files) FOOTHOLD_RETURN_IF_ERROR(mjcf.files->refusal());
  return InModel(file, status.error());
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
