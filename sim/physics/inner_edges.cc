#include "sim/physics/inner_edges.h"

#include <algorithm>
#include <cmath>

#include "sim/physics/mujoco_calls.h"

namespace foothold::sim {

void InnerEdges::Ignore(const mjModel& model, mjData& data, std::span<const Vec3> normals) {
  constexpr double kCosineOfFace = 1 - 1e-6;
  constexpr double kInPlane = 1e-3;  // In metres.
  // A contact only pushes, so one that asks for this acceleration never acts.
  constexpr double kNever = -1e9;
  on_faces_.clear();
  on_edges_.clear();
  for (const mjContact& contact : std::span(data.contact, data.ncon)) {
    if (contact.efc_address < 0 || std::min(contact.geom[0], contact.geom[1]) < 0) continue;
    const int side = normals[contact.geom[0]] != Vec3{} ? 0 : 1;
    const int triangle = contact.geom[side];
    if (normals[triangle] == Vec3{}) continue;
    const Vec3 normal = ReadVec(contact.frame) * (side == 0 ? 1 : -1);
    const Vec3 face = Rotate(ReadPose(data.xpos, data.xquat, model.geom_bodyid[triangle]).rotation,
                             normals[triangle]);
    (Dot(face, normal) > kCosineOfFace ? on_faces_ : on_edges_)
        .push_back({&contact, contact.geom[1 - side],
                    ReadVec(contact.pos) - normal * (contact.dist / 2), normal});
  }
  for (const Touch& edge : on_edges_) {
    const auto covers = [&](const Touch& face) {
      return face.geom == edge.geom &&
             std::abs(Dot(edge.point - face.point, face.normal)) < kInPlane;
    };
    if (std::ranges::none_of(on_faces_, covers)) continue;
    const int rows = mj_isPyramidal(&model) != 0 ? std::max(1, 2 * (edge.contact->dim - 1)) : 1;
    std::fill_n(data.efc_aref + edge.contact->efc_address, rows, kNever);
  }
}

}  // namespace foothold::sim
