#include "sim/physics/mujoco_instance.h"

#include <mujoco/mujoco.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <variant>

#include "foothold/core/check.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "foothold/geometry/shape.h"
#include "sim/physics/mjcf.h"
#include "sim/physics/mujoco_calls.h"
#include "sim/physics/scene.h"
#include "sim/physics/triangle_asset.h"

namespace foothold::sim {
namespace {

// The contact type of proxies and of our ground. All simulated geoms, and no others, accept it.
constexpr int kSceneryBit = 1 << 30;
// The contact type of a geom that touches the declared dynamic bodies, but none of the model's
// other geoms by way of masks.
constexpr int kAloofBit = INT_MIN;
constexpr double kProxyInertia = 1e10;
// How fast an overlap may part two bodies, in metres a second. A crate on which an obstacle appears
// would otherwise be shot across the map.
constexpr double kPushOutSpeed = 1;

// What a free joint adds to qpos, and to qvel.
constexpr int kFreePositions = 7;
constexpr int kFreeDofs = 6;

struct GeomShape {
  mjtGeom type;
  Vec3 size;
};

GeomShape ToGeomShape(const Shape& shape) {
  if (const auto* box = std::get_if<BoxShape>(&shape)) return {mjGEOM_BOX, box->half_extents};
  if (const auto* ball = std::get_if<SphereShape>(&shape)) return {mjGEOM_SPHERE, {ball->radius}};
  if (const auto* pill = std::get_if<CapsuleShape>(&shape)) {
    return {pill->half_length > 0 ? mjGEOM_CAPSULE : mjGEOM_SPHERE,
            {pill->radius, pill->half_length}};
  }
  if (const auto* drum = std::get_if<CylinderShape>(&shape)) {
    return {mjGEOM_CYLINDER, {drum->radius, drum->half_height}};
  }
  FOOTHOLD_CHECK(std::holds_alternative<GroundShape>(shape), "only a model's own geoms are hulls");
  return {mjGEOM_PLANE, {0, 0, 1}};
}

mjsGeom& AddGeom(mjSpec& spec, mjsBody* body, const PosedShape& shape, int type, int affinity) {
  mjsGeom& geom = *mjs_addGeom(body, nullptr);
  // The user's defaults must not reach our geoms.
  mjsGeom plain;
  mjs_defaultGeom(&plain);
  geom.alt = plain.alt;
  geom.fromto[0] = plain.fromto[0];
  geom.mass = plain.mass;
  geom.density = plain.density;
  geom.condim = plain.condim;
  geom.priority = 0;
  geom.margin = geom.gap = geom.adhesion = 0;
  std::ranges::copy(plain.friction, geom.friction);
  std::ranges::copy(plain.solimp, geom.solimp);
  std::ranges::copy(plain.surfacevel, geom.surfacevel);
  mjs_setString(geom.meshname, "");
  mjs_setString(geom.hfieldname, "");
  geom.group = spec.compiler.inertiagrouprange[0];

  // As stiff as the step allows: MuJoCo raises the time constant to two steps.
  geom.solref[0] = 1e-6;
  geom.solref[1] = 1;
  geom.solmix = 1e6;

  const GeomShape form = ToGeomShape(shape.shape);
  geom.type = form.type;
  WriteVec(form.size, geom.size);
  WritePose(shape.pose, geom.pos, geom.quat);
  geom.contype = type;
  geom.conaffinity = affinity;
  return geom;
}

mjsBody* AddTopLevelBody(mjSpec& spec) {
  return mjs_addBody(mjs_findBody(&spec, "world"), nullptr);
}

mjsJoint& AddFreeJoint(mjsBody* body) {
  mjsJoint& joint = *mjs_addFreeJoint(body);
  joint.align = mjALIGNFREE_FALSE;
  return joint;
}

bool HasContactsOff(const mjModel& model) {
  return (model.opt.disableflags & (mjDSBL_CONTACT | mjDSBL_CONSTRAINT)) != 0;
}

// The model's switches and masks must not reach the scenario's own bodies.
void KeepContactsOn(mjSpec& spec) {
  int& disabled = spec.option.disableflags;
  if ((disabled & mjDSBL_CONSTRAINT) != 0)
    disabled |= mjDSBL_EQUALITY | mjDSBL_FRICTIONLOSS | mjDSBL_LIMIT;
  disabled &= ~(mjDSBL_CONTACT | mjDSBL_CONSTRAINT);
  // MuJoCo leaves a geom with empty masks out of its body's tree of bounds.
  for (mjsElement* element = mjs_firstElement(&spec, mjOBJ_PAIR); element != nullptr;
       element = mjs_nextElement(&spec, element)) {
    const mjsPair& pair = *mjs_asPair(element);
    for (const mjString* name : {pair.geomname1, pair.geomname2}) {
      mjsGeom* geom = mjs_asGeom(mjs_findElement(&spec, mjOBJ_GEOM, mjs_getString(name)));
      if (geom != nullptr && (geom->contype | geom->conaffinity) == 0) geom->contype = kAloofBit;
    }
  }
}

// Whether the scene has a mesh that the model does not hold.
bool NeedsTriangleProxies(const Scene& scene) {
  return std::ranges::any_of(scene.bodies, [](const Body& body) {
    return body.geoms.empty() && std::ranges::any_of(body.definition.shapes, [](const auto& posed) {
             return std::holds_alternative<MeshShape>(posed.shape);
           });
  });
}

// MuJoCo prepares a mesh for collision only if a solid geom has it. Prepare() switches these off.
void AddTriangleAssets(mjSpec& spec, size_t count) {
  mjsBody* holder = AddTopLevelBody(spec);
  for (size_t i = 0; i < count; ++i) {
    const std::string name = "foothold_triangle_" + std::to_string(i);
    AddTriangleAsset(spec, name);
    mjsGeom& geom = AddGeom(spec, holder, {SphereShape{1}}, kSceneryBit, 0);
    geom.type = mjGEOM_MESH;
    mjs_setString(geom.meshname, name.c_str());
  }
}

void AddProxies(mjSpec& spec, const ProxyCounts& counts) {
  for (size_t i = 0; i < counts.moving + counts.still; ++i) {
    mjsBody* body = AddTopLevelBody(spec);
    body->mocap = i >= counts.moving;
    if (!body->mocap) AddFreeJoint(body).armature = kProxyInertia;
    AddGeom(spec, body, {SphereShape{1}}, kSceneryBit, 0);
  }
}

void AddOurBodies(mjSpec& spec, const Mjcf& mjcf, const Scene& scene, std::span<Body* const> added,
                  const ProxyCounts& counts) {
  KeepContactsOn(spec);
  while (mjsElement* key = mjs_firstElement(&spec, mjOBJ_KEY)) mjs_delete(&spec, key);
  // Prepare() gives the user's bodies back the masses that these settings gave them.
  spec.compiler.settotalmass = -1;
  if (spec.compiler.inertiafromgeom == mjINERTIAFROMGEOM_FALSE)
    spec.compiler.inertiafromgeom = mjINERTIAFROMGEOM_AUTO;
  spec.option.enableflags &= ~mjENBL_SLEEP;  // A sleeping body does not restore exactly.
  spec.option.disableflags &= ~mjDSBL_REFSAFE;

  for (const Body* declared : added) {
    mjsBody* body = AddTopLevelBody(spec);
    WritePose(declared->definition.pose, body->pos, body->quat);
    AddFreeJoint(body);
    for (const PosedShape& shape : declared->definition.shapes)
      AddGeom(spec, body, shape, ~kSceneryBit, ~0);
  }
  if (scene.has_ground && !mjcf.has_plane_at_zero)
    AddGeom(spec, AddTopLevelBody(spec), {GroundShape{}}, kSceneryBit, 0);
  if (NeedsTriangleProxies(scene)) AddTriangleAssets(spec, counts.moving + counts.still);
  if (mjcf.model->npair > 0) AddGeom(spec, AddTopLevelBody(spec), {GroundShape{}}, 0, 0);
  AddProxies(spec, counts);

  // The broad phase reserves room for every pair of bodies. Untouched pages cost nothing.
  const auto bodies =
      static_cast<mjtSize>(mjcf.model->nbody + added.size() + counts.moving + counts.still);
  spec.memory = mjcf.model->narena + bodies * (4 * bodies + (1 << 17));
}

}  // namespace

void MujocoInstance::AssignIndices(const Mjcf& mjcf, std::span<Body* const> added) {
  auto next_body = static_cast<int>(mjcf.model->nbody);
  auto next_geom = static_cast<int>(mjcf.model->ngeom);
  for (Body* body : added) {
    body->parts[0].model_body = next_body++;
    body->geoms.resize(body->definition.shapes.size());
    for (int& geom : body->geoms) geom = next_geom++;
  }
}

Result<MujocoInstance> MujocoInstance::Build(const Mjcf& mjcf, const Scene& scene,
                                             std::span<Body* const> added,
                                             const ProxyCounts& counts) {
  MujocoInstance instance;
  FOOTHOLD_ASSIGN_OR_RETURN(instance.model_, CompileCopy(*mjcf.spec, mjcf.vfs(), [&](mjSpec& spec) {
                              AddOurBodies(spec, mjcf, scene, added, counts);
                            }));
  instance.data_.reset(mj_makeData(instance.model_.get()));
  instance.counts_ = counts;
  instance.first_proxy_ = static_cast<int>(instance.model_->nbody - counts.moving - counts.still);
  instance.first_proxy_mesh_ =
      static_cast<int>(instance.model_->nmesh - counts.moving - counts.still);
  instance.Prepare(mjcf);
  return instance;
}

void MujocoInstance::Prepare(const Mjcf& mjcf) {
  mjModel& model = *model_;
  std::copy_n(mjcf.model->body_mass, mjcf.model->nbody, model.body_mass);
  std::copy_n(mjcf.model->body_inertia, 3 * mjcf.model->nbody, model.body_inertia);
  mj_setConst(&model, data_.get());
  mj_resetData(&model, data_.get());
  // The solver's tolerance scales with the mean inertia, in which proxies must not count.
  const auto real_dofs = static_cast<int>(model.nv - kFreeDofs * counts_.moving);
  model.stat.meaninertia = std::accumulate(model.dof_M0, model.dof_M0 + real_dofs, 0.0) / real_dofs;

  for (int geom = 0; geom < model.ngeom; ++geom) {
    Masks masks = {model.geom_contype[geom], model.geom_conaffinity[geom]};
    const int body = model.geom_bodyid[geom];
    if (geom < mjcf.model->ngeom && (masks.type | masks.affinity) != 0) {
      masks = {masks.type & ~kSceneryBit, masks.affinity & ~kSceneryBit};
      if (model.body_dofnum[model.body_weldid[body]] > 0) masks.affinity |= kSceneryBit;
      masks.affinity &= ~kAloofBit;
      if (HasContactsOff(*mjcf.model)) masks = {kAloofBit, 0};
      model.body_contype[body] |= masks.type;
      model.body_conaffinity[body] |= masks.affinity;
    }
    if (geom >= mjcf.model->ngeom && model.geom_type[geom] == mjGEOM_MESH) {
      masks = {};
      model.body_contype[body] = 0;
    }
    masks_.push_back(masks);
    SetSolid(geom, true);
  }
  if (model.npair > 0) idle_plane_ = model.body_geomadr[first_proxy_ - 1];
  for (int pair = 0; pair < model.npair; ++pair) {
    pairs_.push_back(HasContactsOff(*mjcf.model)
                         ? std::array{idle_plane_, idle_plane_}
                         : std::array{model.pair_geom1[pair], model.pair_geom2[pair]});
  }
  // A proxy changes its form, so MuJoCo's tree of its bounds would go stale.
  std::fill(model.body_bvhadr + first_proxy_, model.body_bvhadr + model.nbody, -1);
}

std::array<std::span<mjtNum>, 7> MujocoInstance::State() const {
  const mjModel& model = *model_;
  const size_t positions = model.nq - kFreePositions * counts_.moving;
  const size_t dofs = model.nv - kFreeDofs * counts_.moving;
  return {{{&data_->time, 1},
           {data_->qpos, positions},
           {data_->qvel, dofs},
           {data_->qacc_warmstart, dofs},
           {data_->act, static_cast<size_t>(model.na)},
           {data_->history, static_cast<size_t>(model.nhistory)},
           {data_->plugin_state, static_cast<size_t>(model.npluginstate)}}};
}

void MujocoInstance::SetSolid(int geom, bool solid) {
  model_->geom_contype[geom] = solid ? masks_[geom].type : 0;
  model_->geom_conaffinity[geom] = solid ? masks_[geom].affinity : 0;
}

// A pair ignores masks, but MuJoCo never tests a plane against a plane.
void MujocoInstance::UpdatePairs() {
  const auto is_solid = [this](int geom) {
    return (model_->geom_contype[geom] | model_->geom_conaffinity[geom]) != 0;
  };
  for (size_t pair = 0; pair < pairs_.size(); ++pair) {
    const bool on = std::ranges::all_of(pairs_[pair], is_solid);
    model_->pair_geom1[pair] = on ? pairs_[pair][0] : idle_plane_;
    model_->pair_geom2[pair] = on ? pairs_[pair][1] : idle_plane_;
  }
}

void MujocoInstance::Place(int body, const BodyState& state) {
  if (const int mocap = model_->body_mocapid[body]; mocap >= 0) {
    WritePose(state.pose, data_->mocap_pos, data_->mocap_quat, mocap);
  } else if (model_->body_jntnum[body] == 0) {
    WritePose(state.pose, model_->body_pos, model_->body_quat, body);
  } else {
    mjtNum* position = data_->qpos + model_->jnt_qposadr[model_->body_jntadr[body]];
    WritePose(state.pose, position, position + 3);
    const int dof = model_->body_dofadr[body];
    WriteVec(state.linear_velocity, data_->qvel + dof);
    WriteVec(Rotate(Inverse(state.pose.rotation), state.angular_velocity), data_->qvel + dof + 3);
    std::fill_n(data_->qacc_warmstart + dof, kFreeDofs, 0);
  }
}

void MujocoInstance::ResetJoints(int body) {
  const mjModel& model = *model_;
  for (int member = body; member < model.nbody && model.body_rootid[member] == body; ++member) {
    if (model.body_jntnum[member] == 0) continue;
    const int next_joint = model.body_jntadr[member] + model.body_jntnum[member];
    const int first = model.jnt_qposadr[model.body_jntadr[member]];
    const mjtSize end = next_joint < model.njnt ? model.jnt_qposadr[next_joint] : model.nq;
    std::copy(model.qpos0 + first, model.qpos0 + end, data_->qpos + first);
    std::fill_n(data_->qvel + model.body_dofadr[member], model.body_dofnum[member], 0);
    std::fill_n(data_->qacc_warmstart + model.body_dofadr[member], model.body_dofnum[member], 0);
  }
}

void MujocoInstance::ReleaseProxies() {
  taken_ = {};
  triangle_normals_.clear();
  for (int body = first_proxy_; body < model_->nbody; ++body) {
    model_->body_contype[body] = 0;
    SetSolid(model_->body_geomadr[body], false);
    Place(body, {});
  }
}

int MujocoInstance::TakeProxy(bool moving, const Shape& shape, int geom) {
  const size_t index = moving ? taken_.moving++ : counts_.moving + taken_.still++;
  FOOTHOLD_CHECK(taken_.moving <= counts_.moving && taken_.still <= counts_.still,
                 "a proxy is free");
  mjModel& model = *model_;
  const int body = first_proxy_ + static_cast<int>(index);
  const int proxy = model.body_geomadr[body];
  model.body_contype[body] = kSceneryBit;
  SetSolid(proxy, true);

  const bool copied = geom >= 0;
  const bool as_geom =
      std::holds_alternative<HullShape>(shape) || std::holds_alternative<MeshShape>(shape);
  const GeomShape form = as_geom ? GeomShape{static_cast<mjtGeom>(model.geom_type[geom]),
                                             ReadVec(model.geom_size, geom)}
                                 : ToGeomShape(shape);
  model.geom_type[proxy] = form.type;
  model.geom_dataid[proxy] = as_geom ? model.geom_dataid[geom] : -1;
  WriteVec(form.size, model.geom_size, proxy);
  const Aabb bounds = BoundsOf({shape});
  const Vec3 half = Max(bounds.max, -bounds.min);
  model.geom_rbound[proxy] = Length(half);
  WriteVec(half, model.geom_aabb, 2 * proxy + 1);

  mjsGeom plain;
  mjs_defaultGeom(&plain);
  WriteVec(copied ? ReadVec(model.geom_friction, geom) : ReadVec(plain.friction),
           model.geom_friction, proxy);
  model.geom_condim[proxy] = copied ? model.geom_condim[geom] : plain.condim;
  model.geom_priority[proxy] = copied ? model.geom_priority[geom] : plain.priority;
  return body;
}

int MujocoInstance::TakeTriangleProxy(bool moving, const std::array<Vec3, 3>& corners) {
  Vec3 half;
  for (const Vec3& corner : corners) half = Max(half, Max(corner, -corner));
  const int body = TakeProxy(moving, BoxShape{half + Vec3{1, 1, 1} * kTriangleThickness}, -1);
  const int proxy = model_->body_geomadr[body];
  model_->geom_type[proxy] = mjGEOM_MESH;
  model_->geom_dataid[proxy] = first_proxy_mesh_ + body - first_proxy_;
  ShapeTriangleAsset(*model_, model_->geom_dataid[proxy], corners);
  triangle_normals_.resize(model_->ngeom);
  triangle_normals_[proxy] = Normalized(Cross(corners[1] - corners[0], corners[2] - corners[0]));
  return body;
}

void MujocoInstance::Step(double seconds) {
  model_->opt.timestep = seconds;
  // That integrator cannot be split in two.
  if (model_->opt.integrator == mjINT_RK4) return mj_step(model_.get(), data_.get());
  mj_step1(model_.get(), data_.get());
  LimitPushOutSpeed();
  if (!triangle_normals_.empty()) inner_edges_.Ignore(*model_, *data_, triangle_normals_);
  mj_step2(model_.get(), data_.get());
}

// A contact asks for an acceleration with a spring and a damper. They balance at the speed of
// parting.
void MujocoInstance::LimitPushOutSpeed() {
  mjData& data = *data_;
  for (int row = data.ne + data.nf + data.nl; row < data.nefc; ++row) {
    const auto [stiffness, damping, impedance] = ReadVec(data.efc_KBIP + 4 * row);
    const double spring = stiffness * impedance * (data.efc_margin[row] - data.efc_pos[row]);
    if (damping > 0) data.efc_aref[row] -= std::max(0.0, spring - damping * kPushOutSpeed);
  }
}

}  // namespace foothold::sim
