#include <algorithm>
#include <format>
#include <map>
#include <string>
#include <utility>

#include "runtime/links/graph_links.h"
#include "sim/inspect/reasons.h"
#include "sim/inspect/refused.h"

namespace foothold::sim {
namespace {

using links::AnchorRefusal;

// The region of the highest floor at or below a point, within a few steps of it.
int RegionBelow(const Subject& subject, const Regions& regions, const Vec3& point) {
  const nav::NavMap& map = subject.map();
  const nav::Cell middle = map.grid().CellAt(point.xy());
  std::pair<double, int> nearest = {kInfinity, reports::kNoRegion};
  map.grid()
      .Clip(nav::CellRect{middle, middle}.Grown(4 * map.CellsTouched(subject.id()) + 2))
      .ForEach([&](nav::Cell cell) {
        for (nav::Location at = {cell}; map.surface(at) != nullptr; ++at.layer) {
          if (regions.Of(at) == reports::kNoRegion) continue;
          const Vec3 floor = map.StandingPoint(subject.id(), at);
          if (floor.z <= point.z + subject.profile().body.step_height)
            nearest = std::min(nearest, {Distance(floor, point), regions.Of(at)});
        }
      });
  return nearest.second;
}

std::string AnchorText(const AnchorRefusal& refusal, const reports::ReasonRecord& reason,
                       const climbing::GraphDefinition& graph) {
  if (refusal.why.cause == links::Refusal::Cause::kFacesWall) {
    const bool ladder = graph.nodes[refusal.node].kind == climbing::NodeKind::kLadderRung;
    return (ladder ? "the ladder" : "the ledge") + reason.text.substr(reason.text.find(' '));
  }
  std::string why = reason.text;
  if (refusal.why.cause == links::Refusal::Cause::kTooHigh &&
      refusal.stage == AnchorRefusal::Stage::kTakeHold)
    why = std::format("it is {:.2f} m above the floor, and the climber reaches {:.2f}",
                      refusal.why.measured, refusal.why.limit);
  if (refusal.why.cause == links::Refusal::Cause::kFallTooFar)
    why = std::format("the floor is {:.2f} m below the feet, and the climber falls at most {:.2f}",
                      refusal.why.measured, refusal.why.limit);
  switch (refusal.stage) {
    case AnchorRefusal::Stage::kTakeHold:
      return "no way to take hold: " + why;
    case AnchorRefusal::Stage::kCross:
      return std::format("no way on to '{}': {}", graph.nodes[refusal.to].id, why);
    case AnchorRefusal::Stage::kLeave:
      break;
  }
  return "no way off: " + why;
}

}  // namespace

std::vector<reports::RefusedRecord> FindRefusedAnchors(const Subject& subject,
                                                       const Regions& regions) {
  std::vector<reports::RefusedRecord> refused;
  if (!subject.abilities()) return refused;
  const links::LinkValidator::Environment environment = {subject.world(), subject.map(),
                                                         subject.graphs(), subject.tick_seconds()};
  links::LinkValidator validator(environment, *subject.abilities(), 0);
  for (size_t index = 0; index < subject.graphs().size(); ++index) {
    std::map<std::pair<size_t, std::string>, size_t> records;  // By part and text.
    for (const AnchorRefusal& refusal : links::ExplainGraph(validator, index)) {
      const climbing::AnchorGraph& graph = *subject.graphs()[index];
      const climbing::GraphDefinition& definition = graph.definition();
      const auto place_of = [&](size_t node) {
        return ToWorld(subject.world().StateOf(graph.body())->pose,
                       definition.nodes[node].grip.position);
      };
      const reports::ReasonRecord reason = ReasonOf(refusal.why, subject);
      const std::string text = AnchorText(refusal, reason, definition);
      const auto [known, added] = records.try_emplace({refusal.part, text}, refused.size());
      if (added) {
        refused.push_back({.kind = "anchor",
                           .from_region = RegionBelow(subject, regions, place_of(refusal.node)),
                           .body = subject.NameOf(graph.body()),
                           .graph = graph.name(),
                           .reasons = {reason},
                           .text = text});
        refused.back().reasons[0].text = text;
      }
      reports::RefusedRecord& record = refused[known->second];
      record.places.push_back({place_of(refusal.node), place_of(refusal.to)});
      const std::string& node = definition.nodes[refusal.node].id;
      if (std::ranges::count(record.nodes, node) == 0) record.nodes.push_back(node);
    }
  }
  return refused;
}

}  // namespace foothold::sim
