// A state of the search is a way into a region, with one point at which it is taken to be crossed.
// The funnel then tightens each stretch of portals. It stops at a change of floor or cost, where a
// shorter line might be blocked or costlier.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/nav/search/bucket_list.h"
#include "runtime/nav/search/built_in.h"
#include "runtime/nav/search/chunk_mesh.h"
#include "runtime/nav/search/funnel.h"
#include "runtime/nav/search/numbering.h"

namespace foothold::nav {
namespace {

using Passage = ChunkMesh::Passage;
using Region = ChunkMesh::Region;

// A region with more takes several expansions.
constexpr size_t kPassagesPerExpansion = 8;

// In the cheapest cells. Few passages raise the estimated total by more.
constexpr double kMeshReach = 128;

// A way into a region is given up for one that is cheaper by this share of the cost of going from
// the one to the other. At 1 nothing would be lost, but far more ways would be followed.
constexpr double kRivalShare = 0.5;

int Along(Cell cell, Cell axis) { return cell.x * axis.x + cell.y * axis.y; }
double SquaredGap(Cell a, Cell b) {
  const int64_t dx = a.x - b.x;
  const int64_t dy = a.y - b.y;
  return static_cast<double>(dx * dx + dy * dy);
}
double Gap(Cell a, Cell b) { return std::sqrt(SquaredGap(a, b)); }

// The cell beyond a portal that lies nearest the straight line from `from` to `goal`.
inline Cell BestCrossing(const Passage& portal, Cell from, Cell goal) {
  const Cell sideways = portal.sideways();
  const Cell across = {sideways.y, sideways.x};
  from = from - portal.to;
  goal = goal - portal.to;
  // A goal on the near side is mirrored. `from` is within a chunk, so the products are small.
  const int before = std::abs(Along(from, across));
  const int after = std::abs(Along(goal, across));
  const int moment = Along(from, sideways) * after + Along(goal, sideways) * before;
  const int crossing = (2 * moment + before + after) / (2 * (before + after));
  return portal.to + sideways * std::min(std::max(crossing, 0), portal.width - 1);
}

// Holds the mesh that was last built for each profile and chunk. A mesh depends on the map alone,
// so only the record of which meshes have been paid for is saved.
class NavMeshPlanner : public Planner {
 public:
  std::unique_ptr<Search> NewSearch() override;

  std::shared_ptr<const ChunkMesh> MeshOf(const Query& query, size_t chunk) {
    const NavMap& map = *query.map;
    const size_t key = query.profile * map.chunk_count() + chunk;
    std::shared_ptr<const ChunkMesh>& mesh = meshes_[key];
    if (mesh == nullptr || !mesh->IsCurrent(map))
      mesh = std::make_shared<const ChunkMesh>(map, query.profile, chunk, sweeper_);
    if (key >= unpaid_from_.size()) unpaid_from_.resize(key + 1);
    if (mesh->version() >= unpaid_from_[key]) {
      Charge(query.account, Operation::kMeshBuild);
      unpaid_from_[key] = mesh->version() + 1;
    }
    return mesh;
  }

  void Persist(Archive& archive, const NavMap& map) override {
    Planner::Persist(archive, map);
    archive.Field("unpaid_from", unpaid_from_);
  }

 private:
  Sweeper sweeper_;
  std::unordered_map<size_t, std::shared_ptr<const ChunkMesh>> meshes_;
  // By the same key: the first version of the mesh that has not been paid for. Building one again
  // after a restore is thus free, and a restored run has the same work.
  std::vector<uint64_t> unpaid_from_;
};

class NavMeshSearch : public Search {
 public:
  explicit NavMeshSearch(NavMeshPlanner& planner) : planner_(planner) {}

  void Begin(const Query& query) override;
  int64_t Advance(int64_t budget) override;
  SearchState state() const override { return state_; }
  void AppendRoute(Route& route) override;
  void End() override;

 private:
  // Places in visits_.
  static constexpr uint32_t kStart = 0;
  static constexpr uint32_t kGoal = 1;
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();

  // A mesh is held, since a search on another snapshot may replace the planner's.
  struct Held {
    std::shared_ptr<const ChunkMesh> mesh;
    uint32_t first_room = 0;  // A room is a region, as this search numbers it.
    std::array<uint32_t, kDirections / 2> beside = {kNone, kNone, kNone, kNone};  // Once known.
  };
  struct Visit {
    Passage passage;  // By which the region is entered, cut down to that region.
    Cell point;       // Where it is entered.
    double cost = 0;
    double to_go = 0;
    uint32_t held = 0;
    uint32_t room = 0;
    uint32_t parent = 0;
    uint32_t rival = kNone;  // The visit before this one to the same room.
    bool closed = false;
  };

  uint32_t Hold(Cell cell);
  Visit VisitAt(Location at);
  const Region& RegionOf(const Visit& visit) const {
    return held_[visit.held].mesh->regions()[visit.passage.region];
  }
  const ChunkMesh::Move& MoveOf(const Passage& passage, const Visit& from) const {
    return held_[from.held].mesh->MoveOf(passage);
  }

  void Open(uint32_t visit);
  // Pricing a way is slow and judging it unpredictable, so all are priced before any is judged.
  void Follow(std::span<const Passage> passages);
  // These add to offers_.
  void TakeMove(Passage passage, const Visit& here);
  void CrossOutOfChunk(const Passage& portal, const Visit& here);
  void Cross(const Passage& portal, uint32_t held, const Visit& here);
  // Queues a way into a room unless a rival is better, and closes the rivals that are worse.
  void Judge(const Visit& offer);

  NavMeshPlanner& planner_;
  const Query* query_ = nullptr;
  Cell goal_;
  double least_cost_ = 1;
  SearchState state_ = SearchState::kNoPath;
  Numbering chunks_;  // In held_.
  std::vector<Held> held_;
  std::vector<uint32_t> last_visits_;  // By room.
  std::vector<Visit> visits_;
  BucketList open_;
  uint32_t expanding_ = kStart;
  double rate_ = 1;          // The cost of its region.
  uint32_t behind_ = kNone;  // The room that it came from, if by a portal.
  std::span<const Passage> passages_left_;
  // A portal may meet a region at each of its moves.
  std::array<Visit, kPassagesPerExpansion * NavMap::kChunkSide> offers_;
  size_t offer_count_ = 0;
  std::vector<uint32_t> corridor_;
  Funnel funnel_;
};

uint32_t NavMeshSearch::Hold(Cell cell) {
  const size_t chunk = query_->map->ChunkIndex(cell);
  const auto [number, is_new] = chunks_.Enter(chunk);
  if (is_new) {
    held_.push_back({planner_.MeshOf(*query_, chunk), static_cast<uint32_t>(last_visits_.size())});
    last_visits_.resize(last_visits_.size() + held_.back().mesh->regions().size(), kNone);
  }
  return number;
}

NavMeshSearch::Visit NavMeshSearch::VisitAt(Location at) {
  const uint32_t held = Hold(at.cell);
  const uint16_t region = held_[held].mesh->RegionAt(at);
  return {.passage = {.region = region},
          .point = at.cell,
          .held = held,
          .room = held_[held].first_room + region};
}

void NavMeshSearch::Begin(const Query& query) {
  End();
  query_ = &query;
  goal_ = query.goal.cell;
  least_cost_ = query.map->least_cost(query.profile);
  visits_ = {VisitAt(query.start), VisitAt(query.goal)};
  last_visits_[visits_[kStart].room] = kStart;
  visits_[kGoal].cost = kInfinity;
  passages_left_ = {};
  open_.Reset(kMeshReach * query.map->least_cost());
  open_.Push(0, 0, kStart);
  state_ = SearchState::kRunning;
}

void NavMeshSearch::End() {
  chunks_.Clear();
  held_.clear();
  last_visits_.clear();
}

int64_t NavMeshSearch::Advance(int64_t budget) {
  const auto is_closed = [this](uint64_t visit) { return visits_[visit].closed; };
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    if (passages_left_.empty()) Open(static_cast<uint32_t>(open_.Pop()));
    const size_t count = std::min(passages_left_.size(), kPassagesPerExpansion);
    Follow(passages_left_.first(count));
    passages_left_ = passages_left_.subspan(count);
    if (state_ == SearchState::kRunning && passages_left_.empty() && !open_.Seek(is_closed))
      state_ = SearchState::kNoPath;
  }
  Charge(query_->account, Operation::kMeshExpansion, expanded);
  return expanded;
}

void NavMeshSearch::Open(uint32_t visit) {
  if (visit == kGoal) {
    state_ = SearchState::kFound;
    return;
  }
  expanding_ = visit;
  Visit& here = visits_[visit];
  Visit& goal = visits_[kGoal];
  here.closed = true;
  const ChunkMesh& mesh = *held_[here.held].mesh;
  const Region& region = RegionOf(here);
  behind_ = here.passage.is_portal() ? visits_[here.parent].room : kNone;
  rate_ = region.cost;
  // Only the goal is a reason to go into a nook.
  passages_left_ = here.held == goal.held ? mesh.PassagesOf(region) : mesh.OnwardPassagesOf(region);
  if (here.room != goal.room) return;
  const double cost = here.cost + rate_ * Gap(here.point, goal_);
  if (cost >= goal.cost) return;
  goal.cost = cost;
  goal.parent = visit;
  open_.Push(cost, 0, kGoal);
}

void NavMeshSearch::Follow(std::span<const Passage> passages) {
  const Visit& here = visits_[expanding_];
  offer_count_ = 0;
  for (const Passage& passage : passages) {
    if (!passage.is_portal()) {
      TakeMove(passage, here);
    } else if (passage.region == ChunkMesh::kNoRegion) {
      CrossOutOfChunk(passage, here);
    } else {
      Cross(passage, here.held, here);
    }
  }
  for (const Visit& offer : std::span(offers_).first(offer_count_)) Judge(offer);
}

void NavMeshSearch::TakeMove(Passage passage, const Visit& here) {
  const ChunkMesh::Move& move = MoveOf(passage, here);
  if (move.travel == Travel::kLink && std::ranges::count(query_->avoided_links, move.from) > 0)
    return;
  Visit& offer = offers_[offer_count_++] = VisitAt({passage.to, passage.layer});
  passage.region = offer.passage.region;
  offer.passage = passage;
  offer.cost = here.cost + rate_ * Gap(here.point, move.from.cell) + move.cost;
  offer.to_go = least_cost_ * Gap(passage.to, goal_);
}

void NavMeshSearch::CrossOutOfChunk(const Passage& portal, const Visit& here) {
  // A portal runs along one side of a region, so all of it leads into one chunk.
  uint32_t held = held_[here.held].beside[portal.direction / 2];
  if (held == kNone) {
    held = Hold(portal.to);
    held_[here.held].beside[portal.direction / 2] = held;
  }
  const ChunkMesh& mesh = *held_[held].mesh;
  const Cell sideways = portal.sideways();
  Passage part = portal;
  for (int left = portal.width; left > 0; left -= part.width) {
    part.region = mesh.RegionAt({part.to, part.layer});
    part.width =
        std::min(left, Along(mesh.regions()[part.region].cells.max - part.to, sideways) + 1);
    Cross(part, held, here);
    part.to = part.to + sideways * part.width;
  }
}

[[gnu::always_inline]] inline void NavMeshSearch::Cross(const Passage& portal, uint32_t held,
                                                        const Visit& here) {
  const uint32_t room = held_[held].first_room + portal.region;
  const Cell point = BestCrossing(portal, here.point, goal_);
  Visit& offer = offers_[offer_count_];
  // Turning straight back through a portal gains nothing, and the funnel could not follow it.
  offer_count_ += room != behind_ ? 1 : 0;
  offer.passage = portal;
  offer.point = point;
  offer.cost = here.cost + rate_ * Gap(here.point, point);
  offer.to_go = least_cost_ * Gap(point, goal_);
  offer.held = held;
  offer.room = room;
}

void NavMeshSearch::Judge(const Visit& offer) {
  uint32_t& last = last_visits_[offer.room];
  const bool by_portal = offer.passage.is_portal();
  const double rate = by_portal ? rate_ : RegionOf(offer).cost;
  for (uint32_t visit = last; visit != kNone; visit = visits_[visit].rival) {
    Visit& rival = visits_[visit];
    // The funnel can shift where a portal is crossed, but not where a move ends.
    const double share = by_portal && rival.passage.is_portal() ? kRivalShare * rate : rate;
    // Squares are compared, with their signs.
    const double margin = share * share * SquaredGap(rival.point, offer.point);
    const double excess = (offer.cost - rival.cost) * std::abs(offer.cost - rival.cost);
    if (excess >= margin) return;
    rival.closed |= -excess >= margin;
  }
  const auto number = static_cast<uint32_t>(visits_.size());
  Visit& visit = visits_.emplace_back(offer);
  visit.parent = expanding_;
  visit.rival = std::exchange(last, number);
  open_.Push(offer.cost, offer.to_go, number);
}

void NavMeshSearch::AppendRoute(Route& route) {
  const NavMap& map = *query_->map;
  corridor_.clear();
  for (uint32_t visit = visits_[kGoal].parent; visit != kStart; visit = visits_[visit].parent)
    corridor_.push_back(visit);
  std::ranges::reverse(corridor_);
  const auto begin_stretch = [&](Location at, Travel travel, LinkRef link = {}) {
    route.push_back({map.StandingPoint(query_->profile, at), travel, link});
    funnel_.Begin(at.cell);
  };
  const auto end_stretch = [&](Cell end) {
    for (const Cell corner : funnel_.Finish(end)) {
      const Vec3 last = route.back().position;
      if (corner != map.grid().CellAt(last.xy()))
        route.push_back({WithZ(map.grid().Centre(corner), last.z)});
    }
  };
  begin_stretch(query_->start, Travel::kWalk);
  for (const uint32_t visit : corridor_) {
    const Passage& passage = visits_[visit].passage;
    if (passage.is_portal()) {
      const Cell step = kSteps[passage.direction];
      const Cell first = passage.to - step;
      funnel_.Cross(first, first + passage.sideways() * (passage.width - 1), step);
    } else {
      const ChunkMesh::Move& move = MoveOf(passage, visits_[visits_[visit].parent]);
      end_stretch(move.from.cell);
      begin_stretch({passage.to, passage.layer}, move.travel, move.link);
    }
  }
  end_stretch(query_->goal.cell);
}

std::unique_ptr<Search> NavMeshPlanner::NewSearch() {
  return std::make_unique<NavMeshSearch>(*this);
}

}  // namespace

std::unique_ptr<Planner> MakeNavMeshPlanner(const PlannerSettings& /*settings*/) {
  return std::make_unique<NavMeshPlanner>();
}

}  // namespace foothold::nav
