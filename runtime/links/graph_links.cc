#include "runtime/links/graph_links.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "runtime/climbing/probing/anchor_moves.h"

namespace foothold::links {
namespace {

using climbing::EdgeKind;
using climbing::NodeKind;

// In footprints: the farthest that a link starts from its first node, and the spacing of starts.
constexpr double kEntryFootprints = 4.5;
constexpr double kSpacingFootprints = 9;
// How many starts are tried on each floor, on each side of a node.
constexpr int kTriesPerFloor = 3;

// Empty if the graph or its body is gone.
std::vector<climbing::Grip> GripsOf(const LinkValidator::Environment& environment, size_t index) {
  std::vector<climbing::Grip> grips;
  const std::shared_ptr<climbing::AnchorGraph>& graph = environment.graphs[index];
  for (size_t node = 0; graph && !graph->stale() && node < graph->definition().nodes.size();
       ++node) {
    climbing::ResolvedNode resolved;
    if (!graph->Resolve(environment.world, graph->NodeAt(node), resolved).ok()) return {};
    grips.push_back(resolved.grip);
  }
  return grips;
}

double EntryReach(const LinkValidator& validator) {
  return kEntryFootprints * validator.profile().footprint() +
         validator.environment().map.grid().cell_size;
}

class GraphSurvey {
 public:
  GraphSurvey(LinkValidator& validator, size_t index, std::vector<climbing::Grip> grips)
      : validator_(validator),
        map_(validator.environment().map),
        index_(index),
        graph_(*validator.environment().graphs[index]),
        grips_(std::move(grips)) {}

  std::vector<nav::Link> Run() {
    std::vector<std::vector<Attempt>> groups;
    for (size_t node = 0; node < grips_.size(); ++node) {
      for (Attempt& entry : EntriesTo(node)) {
        const auto is_near = [&](const std::vector<Attempt>& group) {
          return Distance(group.front().course.front(), entry.course.front()) <=
                     kSpacingFootprints * validator_.profile().footprint() &&
                 validator_.CanWalk(group.front().from, entry.from);
        };
        const auto group = std::ranges::find_if(groups, is_near);
        (group != groups.end() ? *group : groups.emplace_back()).push_back(std::move(entry));
      }
    }
    std::vector<nav::Link> links;
    for (std::vector<Attempt>& group : groups) KeepUseful(Explore(std::move(group)), links);
    return links;
  }

  std::vector<AnchorRefusal> Explain() {
    trials_.emplace();
    const std::vector<size_t> parts = Parts();
    std::vector<bool> has_link(grips_.size());
    for (const nav::Link& link : Run())
      has_link[parts[*graph_.definition().FindNode(
          LinkSteps::Decode(link.recipe)->steps[0].node)]] = true;
    std::map<size_t, bool> faces_wall;  // By part.
    std::vector<AnchorRefusal> refusals;
    for (const auto& [step, failure] : *trials_) {
      const auto& [stage, node, to] = step;
      const size_t part = parts[node];
      if (!failure) continue;
      if (!faces_wall.contains(part)) faces_wall[part] = FacesWall(parts, part);
      const bool on_ladder = stage == Stage::kTakeHold && KindOf(node) == NodeKind::kLadderRung;
      if (faces_wall[part]) {
        refusals.push_back({stage, node, node, part, {Refusal::Cause::kFacesWall}});
      } else if (!has_link[part] || stage == Stage::kCross || on_ladder) {
        refusals.push_back({stage, node, to, part, *failure});
      }
    }
    return refusals;
  }

 private:
  using Stage = AnchorRefusal::Stage;

  // While explaining, keeps the failure of a step that came nearest, until the step works.
  void NoteTrial(Stage stage, size_t node, size_t to, bool worked) {
    if (!trials_) return;
    const Refusal& refusal = validator_.refusal();
    std::optional<Refusal>& failure =
        trials_->try_emplace({stage, node, to}, refusal).first->second;
    if (worked) failure.reset();
    if (failure && refusal.cause > failure->cause) failure = refusal;
  }

  // For each node, the lowest node that edges join it to, whichever way they lead.
  std::vector<size_t> Parts() const {
    std::vector<size_t> parts(grips_.size());
    std::iota(parts.begin(), parts.end(), 0);
    const auto root = [&](size_t node) {
      while (parts[node] != node) node = parts[node] = parts[parts[node]];
      return node;
    };
    for (size_t node = 0; node < parts.size(); ++node) {
      for (const climbing::Arc& arc : graph_.ArcsFrom(node)) {
        const size_t a = root(node);
        const size_t b = root(arc.to);
        parts[std::max(a, b)] = std::min(a, b);
      }
    }
    for (size_t node = 0; node < parts.size(); ++node) parts[node] = root(node);
    return parts;
  }

  // Whether most of a part's nodes have a shape at or before them, and a climber could take hold
  // from below only if their normals were reversed.
  bool FacesWall(const std::vector<size_t>& parts, size_t part) {
    constexpr double kBehind = 0.01;
    const nav::Profile& profile = validator_.profile();
    double lowest = kInfinity;
    for (size_t node = 0; node < parts.size(); ++node) {
      if (parts[node] == part) lowest = std::min(lowest, grips_[node].position.z);
    }
    int balance = 0;
    bool works_reversed = false;
    for (size_t node = 0; node < parts.size(); ++node) {
      if (parts[node] != part) continue;
      const climbing::Grip& grip = grips_[node];
      const std::optional<Hit> wall = validator_.environment().world.Raycast(
          grip.position - (grip.normal + climbing::kUp) * kBehind,
          grip.normal * profile.footprint(), profile.body.filter);
      balance += wall ? 1 : -1;
      if (!IsWayOn(node)) continue;
      if (CanTakeHoldFromBelow(node, grip.normal, lowest)) return false;
      works_reversed = works_reversed || CanTakeHoldFromBelow(node, -grip.normal, lowest);
    }
    return balance > 0 && works_reversed;
  }

  // From a floor below `z`, on the side that `normal` points to, if that were the node's. The node
  // may be sunk into its wall by up to a footprint.
  bool CanTakeHoldFromBelow(size_t node, const Vec3& normal, double z) {
    return std::ranges::any_of(std::array{0.0, 0.5, 1.0}, [&](double share) {
      climbing::Grip grip = grips_[node];
      grip.normal = normal;
      grip.position += normal * (share * validator_.profile().footprint());
      return CanTakeHoldFromBelow(node, grip, z);
    });
  }

  bool CanTakeHoldFromBelow(size_t node, const climbing::Grip& grip, double z) {
    const Abilities& abilities = validator_.abilities();
    climbing::AnchorApproach approach = {.body = graph_.body(), .kind = KindOf(node), .grip = grip};
    for (const nav::Location at : PlacesBy(node)) {
      approach.feet = validator_.PointOf(at);
      if (Dot(approach.feet - grip.position, grip.normal) <= 0 || approach.feet.z > z) continue;
      for (const climbing::Action* action : abilities.actions) {
        climbing::ProbeQueries queries(validator_.environment().world, *abilities.definitions,
                                       abilities.character);
        climbing::Move move;
        if (BeginsAt(action->kind, approach.kind) &&
            PlanAnchorMove(queries, *action, approach, move).ok())
          return true;
      }
    }
    return false;
  }

  // How high above the floor a climber takes hold of a node. It does not jump past lower rungs.
  double HighestHold(size_t node) const {
    return validator_.profile().body.height +
           (HasRungBeyond(node, -1) ? 0 : validator_.abilities().jump_height());
  }

  // Why no floor is near enough to a node.
  Refusal RefusalWithoutFloor(size_t node) const {
    const climbing::Grip& grip = grips_[node];
    const nav::Profile& profile = validator_.profile();
    const std::optional<Hit> floor = validator_.environment().world.Raycast(
        grip.position + WithZ(grip.normal.xy() * profile.footprint(), 0),
        climbing::kUp * -climbing::kLongestMove, profile.body.filter);
    const double height = floor ? grip.position.z - floor->point.z : 0;
    if (height <= HighestHold(node)) return {Refusal::Cause::kNoFloor};
    return {Refusal::Cause::kTooHigh, nullptr, height, HighestHold(node)};
  }

  NodeKind KindOf(size_t node) const { return graph_.definition().nodes[node].kind; }

  bool HasEdge(size_t node, EdgeKind kind) const {
    return std::ranges::any_of(graph_.ArcsFrom(node),
                               [&](const climbing::Arc& arc) { return arc.edge->kind == kind; });
  }

  // Whether a ladder goes on from this node, upward (`side` 1) or downward (-1).
  bool HasRungBeyond(size_t node, double side) const {
    return std::ranges::any_of(graph_.ArcsFrom(node), [&](const climbing::Arc& arc) {
      return arc.edge->kind == EdgeKind::kClimb &&
             (grips_[arc.to].position.z - grips_[node].position.z) * side > 0;
    });
  }

  // A ladder can be entered at its ends, and at its mount and dismount edges.
  bool IsWayOn(size_t node) const {
    if (KindOf(node) != NodeKind::kLadderRung)
      return !HasEdge(node, EdgeKind::kMount) && !graph_.ArcsFrom(node).empty();
    const auto mounts_here = [&](const climbing::AnchorEdge& edge) {
      return edge.kind == EdgeKind::kMount && edge.to == graph_.definition().nodes[node].id;
    };
    return !HasRungBeyond(node, 1) || !HasRungBeyond(node, -1) ||
           HasEdge(node, EdgeKind::kDismount) ||
           std::ranges::any_of(graph_.definition().edges, mounts_here);
  }

  // Where a body could stand to take hold of a node, the best first.
  std::vector<nav::Location> PlacesBy(size_t node) const {
    const climbing::Grip& grip = grips_[node];
    const nav::Profile& profile = validator_.profile();
    const double reach = EntryReach(validator_);
    const double lowest = grip.position.z - HighestHold(node);
    const Vec2 under_hold = grip.position.xy() + grip.normal.xy() * profile.footprint();
    const nav::Grid& grid = map_.grid();
    std::vector<std::tuple<double, nav::Cell, int>> nearby;
    grid.Clip({grid.CellAt(grip.position.xy() - Vec2{reach, reach}),
               grid.CellAt(grip.position.xy() + Vec2{reach, reach})})
        .ForEach([&](nav::Cell cell) {
          for (nav::Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
            const Vec3 centre = validator_.PointOf(at);
            if (validator_.IsStandable(at) && Distance(centre.xy(), grip.position.xy()) <= reach &&
                centre.z >= lowest && centre.z <= grip.position.z + profile.body.height / 2) {
              nearby.emplace_back(Distance(centre.xy(), under_hold), cell, at.layer);
            }
          }
        });
    std::ranges::sort(nearby);
    std::vector<nav::Location> places;
    places.reserve(nearby.size());
    for (const auto& [distance, cell, layer] : nearby) places.push_back({cell, layer});
    return places;
  }

  // Returns at most one entry from each floor.
  std::vector<Attempt> EntriesTo(size_t node) {
    std::vector<Attempt> entries;
    if (!IsWayOn(node)) return entries;
    const climbing::Grip& grip = grips_[node];
    const double half_height = validator_.profile().body.height / 2;
    std::map<std::pair<int, bool>, int> tries;
    for (const nav::Location at : PlacesBy(node)) {
      const Vec3 offset = validator_.PointOf(at) - grip.position;
      int& tried =
          tries[{nav::Floor(offset.z / half_height), Dot(offset.xy(), grip.normal.xy()) > 0}];
      if (tried++ >= kTriesPerFloor) continue;
      if (std::optional<Attempt> entry = Enter(at, node, /*from_above=*/offset.z > -half_height)) {
        entries.push_back(*std::move(entry));
        tried = kTriesPerFloor;
      }
    }
    if (trials_ && tries.empty()) validator_.Refuse(RefusalWithoutFloor(node));
    NoteTrial(Stage::kTakeHold, node, node, !entries.empty());
    return entries;
  }

  std::optional<Attempt> Enter(nav::Location at, size_t node, bool from_above) {
    std::optional<Attempt> start = validator_.StandAt(at);
    if (!start) return std::nullopt;
    start->plan.graph = index_;
    validator_.Refuse({Refusal::Cause::kNoAction});
    const Vec2 toward = grips_[node].position.xy() - start->body.feet.xy();
    // Try a ledge grab only if no action made for this kind of node works.
    for (const bool grabs : {false, true}) {
      for (const climbing::Action* action : validator_.abilities().actions) {
        if (!BeginsAt(action->kind, KindOf(node)) ||
            grabs != (action->kind == climbing::Kind::kLedgeGrab) ||
            (action->kind == climbing::Kind::kClimbDown && !from_above)) {
          continue;
        }
        Attempt attempt = *start;
        const LinkStep step = {.kind = LinkStep::Kind::kGrab,
                               .heading = climbing::HeadingOf(toward),
                               .action = action->id,
                               .node = graph_.definition().nodes[node].id};
        if (validator_.Take(step, attempt)) {
          const double jump = attempt.body.feet.z - start->body.feet.z;
          const double spare = validator_.abilities().jump_height() - jump;
          if (spare >= 0) return attempt;
          const double height = grips_[node].position.z - start->body.feet.z;
          validator_.Refuse({Refusal::Cause::kTooHigh, action, height, height + spare});
        }
        NoteTrial(Stage::kTakeHold, node, node, /*worked=*/false);
      }
    }
    return std::nullopt;
  }

  // Returns a link for each exit from the graph, by the quickest route from any of `entries`.
  std::vector<nav::Link> Explore(std::vector<Attempt> entries) {
    std::multimap<double, Attempt> frontier;  // Ties keep their order of insertion.
    for (Attempt& entry : entries) {
      const double seconds = entry.seconds;
      frontier.emplace(seconds, std::move(entry));
    }
    std::vector<bool> reached(grips_.size());
    std::vector<nav::Link> links;
    const auto go_on = [&](Attempt attempt, const LinkStep& step) {
      if (!validator_.Take(step, attempt)) return false;
      if (const double seconds = attempt.seconds; attempt.held) {
        frontier.emplace(seconds, std::move(attempt));
        return true;
      }
      std::optional<nav::Link> link = validator_.Finish(std::move(attempt));
      if (link) links.push_back(*link);
      return link || validator_.refusal().cause == Refusal::Cause::kNotNeeded;
    };
    while (!frontier.empty()) {
      const Attempt here = std::move(frontier.extract(frontier.begin()).mapped());
      const size_t node = here.held.index();
      if (reached[node]) continue;
      reached[node] = true;
      for (const climbing::Arc& arc : graph_.ArcsFrom(node)) {
        if (reached[arc.to]) continue;
        validator_.Refuse({Refusal::Cause::kNoAction});
        NoteTrial(Stage::kCross, node, arc.to, /*worked=*/false);
        for (const climbing::Action* action : validator_.abilities().actions) {
          if (!Crosses(action->kind, arc.edge->kind, KindOf(node), KindOf(arc.to))) continue;
          NoteTrial(Stage::kCross, node, arc.to,
                    go_on(here, {.kind = LinkStep::Kind::kCross,
                                 .action = action->id,
                                 .node = graph_.definition().nodes[arc.to].id}));
        }
      }
      if (!HasRungBeyond(node, 1) && !HasEdge(node, EdgeKind::kDismount))
        NoteTrial(Stage::kLeave, node, node, go_on(here, {.kind = LinkStep::Kind::kClimbUp}));
      // Letting go of a hold that was just taken leads nowhere, so only its failure tells anything.
      if (!HasRungBeyond(node, -1) && !go_on(here, {.kind = LinkStep::Kind::kLetGo}))
        NoteTrial(Stage::kLeave, node, node, /*worked=*/false);
    }
    return links;
  }

  void KeepUseful(std::vector<nav::Link> found, std::vector<nav::Link>& links) {
    std::ranges::sort(found, {}, [](const nav::Link& link) {
      return std::tuple(link.cost, link.from.cell, link.to.cell, link.ref.id);
    });
    std::vector<nav::Location> ends;
    for (nav::Link& link : found) {
      const auto leads_there = [&](nav::Location from) {
        return validator_.CanWalk(from, link.to);
      };
      if (leads_there(link.from) || std::ranges::any_of(ends, leads_there)) continue;
      ends.push_back(link.to);
      links.push_back(std::move(link));
    }
  }

  LinkValidator& validator_;
  const nav::NavMap& map_;
  size_t index_;
  const climbing::AnchorGraph& graph_;
  std::vector<climbing::Grip> grips_;  // By node, in the world's frame.
  // Set while explaining. By stage and nodes: why the step fails, unless it has worked.
  std::optional<std::map<std::tuple<Stage, size_t, size_t>, std::optional<Refusal>>> trials_;
};

}  // namespace

std::vector<nav::Link> FindGraphLinks(LinkValidator& validator, size_t graph) {
  std::vector<climbing::Grip> grips = GripsOf(validator.environment(), graph);
  if (grips.empty()) return {};
  return GraphSurvey(validator, graph, std::move(grips)).Run();
}

std::vector<AnchorRefusal> ExplainGraph(LinkValidator& validator, size_t graph) {
  std::vector<climbing::Grip> grips = GripsOf(validator.environment(), graph);
  if (grips.empty()) return {};
  return GraphSurvey(validator, graph, std::move(grips)).Explain();
}

std::optional<Rect> AreaOfGraph(const LinkValidator& validator, size_t graph) {
  std::optional<Aabb> bounds;
  for (const climbing::Grip& grip : GripsOf(validator.environment(), graph)) {
    const Aabb point = {grip.position, grip.position};
    bounds = Union(bounds.value_or(point), point);
  }
  if (!bounds) return std::nullopt;
  // A way off may hang back from its node, climb over an edge, and then walk to a centre.
  double way_off = 0;
  for (const climbing::Action* action : validator.abilities().actions) {
    way_off = std::max<double>(
        way_off, ClimbsUp(action->kind) ? validator.abilities().definitions->max_probe_distance +
                                              action->landing_forward
                                        : action->hang_body_offset);
  }
  const double margin =
      std::max(way_off, EntryReach(validator)) +
      3 * (validator.profile().footprint() + validator.environment().map.grid().cell_size);
  return Rect{bounds->min.xy() - Vec2{margin, margin}, bounds->max.xy() + Vec2{margin, margin}};
}

}  // namespace foothold::links
