// Turns shapes, floors, links, graphs and refusals into the items of a 3D model.
#ifndef FOOTHOLD_SIM_INSPECT_DRAWING_H_
#define FOOTHOLD_SIM_INSPECT_DRAWING_H_

#include <vector>

#include "foothold/climbing/anchor_graph.h"
#include "foothold/geometry/shape.h"
#include "reports/inspect/level_report.h"
#include "reports/view3d/model.h"
#include "sim/inspect/profile_survey.h"

namespace foothold::sim {

// The colours of the model. Each stands out from the level on a light page and on a dark one.
namespace tint {
inline constexpr uint32_t kGround = 0xb9bdc2;
inline constexpr uint32_t kBody = 0xa4abb5;
inline constexpr uint32_t kObstacle = 0xe8a317;
inline constexpr uint32_t kLink = 0x00805e;
inline constexpr uint32_t kAnchor = 0x8a3fc7;
inline constexpr uint32_t kRefused = 0xd92d0b;
inline constexpr uint32_t kOtherRefused = 0xb8741a;
inline constexpr uint32_t kAgent = 0x0666d6;
}  // namespace tint

// Adds the shape's surface. The ground, which has no end, is drawn over `area`.
void DrawShape(const PosedShape& shape, const Rect& area, reports::Geometry& geometry);

// These leave the item's profile and lifetime alone.
reports::Model::Item DrawLink(const reports::LinkRecord& link);
// Each edge as a line, and each node with its hands and a whisker along its normal.
reports::Model::Item DrawGraph(const climbing::AnchorGraph& graph, const Pose& pose);
// An item for each region, and then one for each refusal.
std::vector<reports::Model::Item> DrawFloorsAndRefusals(const ProfileSurvey& survey);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_DRAWING_H_
