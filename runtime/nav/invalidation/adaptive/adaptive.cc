// docs/strategies.md describes the method, and where it loses.
#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/core/sorting.h"
#include "runtime/nav/invalidation/adaptive/opening.h"
#include "runtime/nav/invalidation/built_in.h"
#include "runtime/nav/invalidation/corridor.h"
#include "runtime/nav/smoothing/smoother.h"

namespace foothold::nav {
namespace {

// Of the shortest route of steps that covers an offset, which is how planners measure.
double StepLength(Vec2 offset) {
  const double dx = std::abs(offset.x);
  const double dy = std::abs(offset.y);
  return std::max(dx, dy) + (kDiagonal - 1) * std::min(dx, dy);
}

double StepsTo(const Rect& rect, Vec2 point) { return StepLength(NearestIn(rect, point) - point); }

class Adaptive : public Corridor {
 public:
  explicit Adaptive(const StrategyContext& context)
      : Corridor(context.map), small_(context.Real("small")), effort_(context.Real("effort")) {}

  void OnApplied(AgentId agent, const Path& path) override {
    Corridor::OnApplied(agent, path);
    if (path.stamp().map_version < latest_door_) planned_too_soon_.push_back(agent);
  }

  Dependency DependencyOf(AgentId /*agent*/, const Journey& /*journey*/) const override {
    return {Dependency::Scope::kWholeMap};
  }

 private:
  // A path that an opening may shorten, for all that a straight line can tell.
  struct Candidate {
    AgentId agent;
    Location start;
    Location goal;
    double cost;  // Of what is left of it.
  };

  void Judge(const Observation& observation) override {
    journeys_ = observation.journeys;
    threatened_.clear();
    Corridor::Judge(observation);
    SortAndDeduplicate(threatened_);
    for (const AgentId agent : threatened_) {
      if (HasHazard(journeys_[agent], kInfinity)) Flag(agent);
    }
    for (const AgentId agent : planned_too_soon_) {
      if (agent < journeys_.size() && journeys_[agent].path) FlagImprovable(agent);
    }
    planned_too_soon_.clear();
    for (ProfileId profile = 0; profile < map().profiles().size(); ++profile) {
      // Reading a changed cell and its neighbours takes about as long as settling a node.
      Count(Operation::kFloodNode, observation.changes.size());
      FindOpenings(map(), profile, observation.changes, openings_);
      for (const Opening& opening : openings_) Weigh(profile, opening);
    }
  }

  void OnThreat(AgentId agent) override { threatened_.push_back(agent); }

  void PersistOwn(Archive& archive) override {
    archive.Field("latest_door", latest_door_).Field("planned_too_soon", planned_too_soon_);
  }

  void Weigh(ProfileId profile, const Opening& opening) {
    const Rect area = map().grid().Area(opening.cells);
    const bool is_small = std::max(area.max.x - area.min.x, area.max.y - area.min.y) <= small_;
    if (is_small && IsEasilyPassed(map(), profile, opening)) {
      FlagThoseThatSkirt(profile, opening);
    } else {
      if (!opening.only_tops) latest_door_ = map().version();
      ListCandidates(profile, opening);
      SiftCandidates(profile, opening);
    }
  }

  bool Concerns(const Opening& opening, ProfileId profile, const Journey& journey) const {
    if (!journey.path || journey.path->profile() != profile) return false;
    // The top of a new box joins the tops of the walls, where few paths have any business.
    const int32_t step_mm = map().walk_limits(profile).step_mm;
    return !opening.only_tops ||
           std::ranges::any_of(journey.path->segments(), [&](const Path::Segment& segment) {
             return segment.end > journey.progress &&
                    segment.highest_mm + step_mm >= opening.lowest_mm;
           });
  }

  // Only a path that went round it gains more than a trifle from the end of a small obstacle.
  void FlagThoseThatSkirt(ProfileId profile, const Opening& opening) {
    const CellRect cells = map().grid().Clip(opening.cells.Grown(2));
    CellRect{TileOf(cells.min), TileOf(cells.max)}.ForEach([&](Cell tile) {
      for (const Entry& entry : Examine(tile)) {
        const Journey& journey = journeys_[entry.agent];
        if (Concerns(opening, profile, journey) && Skirts(journey, opening))
          FlagImprovable(entry.agent);
      }
    });
  }

  bool Skirts(const Journey& journey, const Opening& opening) {
    const Path& path = *journey.path;
    if (path.SegmentAt(journey.progress) + 1 == path.segments().size() && map().uniform_cost())
      return false;
    const double radius = map().profile(path.profile()).footprint() + map().grid().cell_size;
    bool near = false;
    path.ForEachLeg(journey.progress, kInfinity, [&](const Leg& leg, double) {
      Count(Operation::kFootprint);
      const Footprint footprint(map().grid(), leg.from.xy(), leg.to.xy(), radius);
      opening.cells.ForEach([&](Cell cell) { near = near || footprint.Touches(cell); });
      return !near;
    });
    return near;
  }

  void ListCandidates(ProfileId profile, const Opening& opening) {
    const Rect area = map().grid().Area(Surroundings(map(), profile, opening));
    // The Dijkstra field follows no drop or link.
    const bool walks = !map().has_links(profile) && map().profile(profile).max_drop == 0;
    candidates_.clear();
    for (AgentId agent = 0; agent < journeys_.size(); ++agent) {
      if (!Concerns(opening, profile, journeys_[agent])) continue;
      CountChecks(1);
      const auto& [path, progress] = journeys_[agent];
      const Vec3 start = path->PointAt(progress);
      const Vec3 goal = path->PointAt(path->length());
      const double least =
          map().least_cost(profile) * (StepsTo(area, start.xy()) + StepsTo(area, goal.xy()));
      Count(Operation::kFootprint);  // Pricing what is left of the path takes about as long.
      const double cost = CostLeft(journeys_[agent]);
      if (least >= cost) continue;
      const std::optional<Location> from = NodeNear(profile, start);
      const std::optional<Location> to = NodeNear(profile, goal);
      if (walks && from && to) {
        candidates_.push_back({agent, *from, *to, cost});
      } else {
        FlagImprovable(agent);
      }
    }
  }

  // Grows a Dijkstra field until each candidate is shown to gain or not, or searches would be
  // cheaper.
  void SiftCandidates(ProfileId profile, const Opening& opening) {
    constexpr int64_t kStride = 256;
    if (candidates_.empty()) return;
    field_.Begin(map(), profile, opening);
    for (int64_t spent = 0; !candidates_.empty();) {
      double searching = 0;
      for (const Candidate& candidate : candidates_)
        searching += effort_ * candidate.cost / map().grid().cell_size;
      if (static_cast<double>(spent) >= searching) break;
      const int64_t settled = field_.Spread(kStride);
      CountChecks(settled);
      Count(Operation::kFloodNode, settled);
      spent += settled;
      std::erase_if(candidates_, [&](const Candidate& candidate) {
        if (field_.LeastCost(candidate.start) + field_.LeastCost(candidate.goal) >= candidate.cost)
          return true;
        const bool known = field_.HasSettled(candidate.start) && field_.HasSettled(candidate.goal);
        if (known) FlagImprovable(candidate.agent);
        return known;
      });
    }
    for (const Candidate& candidate : candidates_) FlagImprovable(candidate.agent);
  }

  // As a planner would measure it.
  double CostLeft(const Journey& journey) const {
    const Profile& profile = map().profile(journey.path->profile());
    double cost = 0;
    Vec2 heading;
    journey.path->ForEachLeg(journey.progress, kInfinity, [&](const Leg& leg, double) {
      const Vec2 before = std::exchange(heading, leg.to.xy() - leg.from.xy());
      if (profile.turn_cost > 0 && before != Vec2{})
        cost += profile.turn_cost * TurnAngle(before, heading);
      if (leg.travel == Travel::kLink) {
        const Link* link = map().FindLink(leg.from, leg.link);
        cost += link != nullptr ? link->cost : 0;
      } else if (leg.length() > 0) {
        cost +=
            TerrainCost(map(), leg.from.xy(), leg.to.xy()) / leg.length() * StepLength(heading) +
            profile.slope_cost * std::abs(leg.to.z - leg.from.z);
      }
      return true;
    });
    return cost;
  }

  // A path may cut a corner where no body fits at the centre of the cell.
  std::optional<Location> NodeNear(ProfileId profile, const Vec3& point) const {
    for (int direction = -1; direction < kDirections; ++direction) {
      const Cell step = direction < 0 ? Cell{} : kSteps[direction];
      const Vec2 centre = map().grid().Centre(map().grid().CellAt(point.xy()) + step);
      const std::optional<Location> at = map().Locate(profile, WithZ(centre, point.z));
      if (at && map().node(profile, *at).standable) return at;
    }
    return std::nullopt;
  }

  const double small_;
  const double effort_;
  // The map's version at the last opening that was not small, and those whose new paths were
  // searched for before it.
  uint64_t latest_door_ = 0;
  std::vector<AgentId> planned_too_soon_;

  // During a tick.
  std::span<const Journey> journeys_;
  std::vector<AgentId> threatened_;
  std::vector<Opening> openings_;
  std::vector<Candidate> candidates_;
  DijkstraField field_;
};

}  // namespace

StrategyInfo AdaptiveStrategy() {
  using enum Parameter::Type;
  return {
      .name = "adaptive",
      .flags_when = "a sweep confirms what corridor suspects; it also notices short cuts",
      .sound = true,
      .parameters = {{"small", kReal, 4, 0, 100000,
                      "in metres: removing an obstacle up to this wide affects only nearby paths"},
                     {"effort", kReal, 32, 0, 100000,
                      "how many cells to explore, per cell of a path, to avoid a new search"}},
      .make = [](const StrategyContext& context) { return std::make_unique<Adaptive>(context); }};
}

}  // namespace foothold::nav
