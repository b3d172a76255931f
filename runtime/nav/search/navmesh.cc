// A state of the search is a way into a region, with one point at which it is taken to be crossed.
// The funnel then tightens each stretch of portals. It stops at a change of floor or cost, where a
// shorter line might be blocked or costlier.
#include "runtime/nav/search/navmesh.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/nav/search/chunk_mesh.h"
#include "runtime/nav/search/funnel.h"
#include "runtime/nav/search/lattice.h"
#include "runtime/nav/search/open_list.h"
#include "runtime/nav/search/record_table.h"

namespace foothold::nav {
namespace {

using Passage = ChunkMesh::Passage;
using Region = ChunkMesh::Region;

// A region with more takes several expansions.
constexpr size_t kPassagesPerExpansion = 8;

double Gap(Cell a, Cell b) { return Length(Vec2{a.x - b.x + 0.0, a.y - b.y + 0.0}); }
int Along(Cell cell, Cell axis) { return cell.x * axis.x + cell.y * axis.y; }

Travel TravelOf(Passage::Kind kind) {
  if (kind == Passage::Kind::kLink) return Travel::kLink;
  return kind == Passage::Kind::kDrop ? Travel::kDrop : Travel::kWalk;
}

// Holds the mesh that was last built for each profile and chunk. A mesh depends on the map alone,
// so there is nothing to save.
class NavMeshPlanner : public Planner {
 public:
  std::unique_ptr<Search> NewSearch() override;

  std::shared_ptr<const ChunkMesh> MeshOf(const NavMap& map, ProfileId profile, size_t chunk) {
    meshes_.resize(map.profiles().size() * map.chunk_count());
    std::shared_ptr<const ChunkMesh>& mesh = meshes_[profile * map.chunk_count() + chunk];
    if (mesh == nullptr || !mesh->IsCurrent(map))
      mesh = std::make_shared<const ChunkMesh>(map, profile, chunk, sweeper_);
    return mesh;
  }

 private:
  Sweeper sweeper_;
  std::vector<std::shared_ptr<const ChunkMesh>> meshes_;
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
  struct Visit {
    Passage passage;  // By which the region is entered. A portal is cut down to that region.
    const Region* region = nullptr;
    Cell point;  // Where it is entered.
    double cost = 0;
    double total = 0;
    uint32_t parent = 0;
    bool closed = false;
  };
  struct Record {
    uint32_t visit;
    uint32_t search;
  };
  // Places in visits_.
  static constexpr uint32_t kStart = 0;
  static constexpr uint32_t kGoal = 1;

  const ChunkMesh& MeshAt(Cell cell);
  void Open(uint32_t visit);
  void Follow(const Passage& passage);
  // Which of a portal's moves lies nearest the straight line to the goal.
  int BestCrossing(const Passage& portal) const;
  void Offer(const Passage& passage, const Region& region, int crossing);

  NavMeshPlanner& planner_;
  const Query* query_ = nullptr;
  Sweeper sweeper_;
  std::optional<Lattice> lattice_;
  SearchState state_ = SearchState::kNoPath;
  // By chunk. They are held, since a search on another snapshot may replace the planner's.
  std::vector<std::shared_ptr<const ChunkMesh>> meshes_;
  std::vector<size_t> held_;
  std::vector<Visit> visits_;
  RecordTable<Record> records_;  // By the location that a passage leads to.
  OpenList open_;
  uint32_t expanding_ = kStart;
  std::span<const Passage> passages_left_;
  std::vector<uint32_t> corridor_;
  Funnel funnel_;
};

const ChunkMesh& NavMeshSearch::MeshAt(Cell cell) {
  const size_t chunk = query_->map->ChunkIndex(cell);
  if (meshes_[chunk] == nullptr) {
    meshes_[chunk] = planner_.MeshOf(*query_->map, query_->profile, chunk);
    held_.push_back(chunk);
  }
  return *meshes_[chunk];
}

void NavMeshSearch::Begin(const Query& query) {
  query_ = &query;
  lattice_.emplace(*query.map, query.profile, sweeper_);
  meshes_.resize(query.map->chunk_count());
  records_.Reset(lattice_->size());
  visits_ = {{.region = &MeshAt(query.start.cell).RegionAt(query.start), .point = query.start.cell},
             {.region = &MeshAt(query.goal.cell).RegionAt(query.goal), .cost = kInfinity}};
  passages_left_ = {};
  open_.Clear();
  open_.Push(0, 0, kStart);
  state_ = SearchState::kRunning;
}

void NavMeshSearch::End() {
  for (const size_t chunk : held_) meshes_[chunk].reset();
  held_.clear();
}

int64_t NavMeshSearch::Advance(int64_t budget) {
  int64_t expanded = 0;
  for (; expanded < budget && state_ == SearchState::kRunning; ++expanded) {
    if (passages_left_.empty()) {
      const auto visit = static_cast<uint32_t>(open_.top().state);
      open_.Pop();
      Open(visit);
    }
    const size_t count = std::min(passages_left_.size(), kPassagesPerExpansion);
    for (const Passage& passage : passages_left_.first(count)) Follow(passage);
    passages_left_ = passages_left_.subspan(count);
    while (!open_.empty() && visits_[open_.top().state].closed) open_.Pop();
    if (open_.empty() && passages_left_.empty() && state_ == SearchState::kRunning)
      state_ = SearchState::kNoPath;
  }
  return expanded;
}

void NavMeshSearch::Open(uint32_t visit) {
  if (visit == kGoal) {
    state_ = SearchState::kFound;
    return;
  }
  expanding_ = visit;
  Visit& here = visits_[visit];
  here.closed = true;
  passages_left_ = MeshAt(here.point).PassagesOf(*here.region);
  Visit& goal = visits_[kGoal];
  if (here.region != goal.region) return;
  const double cost = here.cost + here.region->cost * Gap(here.point, query_->goal.cell);
  if (cost >= goal.cost) return;
  goal.cost = cost;
  goal.parent = visit;
  open_.Push(cost, 0, kGoal);
}

void NavMeshSearch::Follow(const Passage& passage) {
  if (passage.kind == Passage::Kind::kLink && std::ranges::count(query_->shunned, passage.from) > 0)
    return;
  const Cell sideways = passage.sideways();
  const Visit& here = visits_[expanding_];
  // Turning straight back through a portal gains nothing, and the funnel could not follow it.
  const bool by_portal = expanding_ != kStart && here.passage.kind == Passage::Kind::kPortal;
  const Region* behind = by_portal ? visits_[here.parent].region : nullptr;
  // A portal may open onto several regions.
  for (Passage rest = passage; rest.width > 0;) {
    const Region& region = MeshAt(rest.to.cell).RegionAt(rest.to);
    Passage part = rest;
    part.width = std::min(rest.width, Along(region.cells.max - rest.to.cell, sideways) + 1);
    if (&region != behind) Offer(part, region, part.width > 1 ? BestCrossing(part) : 0);
    rest.from.cell = rest.from.cell + sideways * part.width;
    rest.to.cell = rest.to.cell + sideways * part.width;
    rest.width -= part.width;
  }
}

int NavMeshSearch::BestCrossing(const Passage& portal) const {
  const Cell step = portal.to.cell - portal.from.cell;
  const Cell from = visits_[expanding_].point - portal.to.cell;
  const Cell goal = query_->goal.cell - portal.to.cell;
  // A goal on the near side is mirrored.
  const double before = -Along(from, step);
  const double after = std::abs(Along(goal, step));
  const double crossing =
      (Along(from, portal.sideways()) * after + Along(goal, portal.sideways()) * before) /
      (before + after);
  return std::clamp(Floor(crossing + 0.5), 0, portal.width - 1);
}

void NavMeshSearch::Offer(const Passage& passage, const Region& region, int crossing) {
  Record& record = records_[lattice_->Id(passage.to)];
  const bool known = record.search == records_.search();
  if (known && visits_[record.visit].closed) return;
  const Visit& here = visits_[expanding_];
  const Cell point = passage.to.cell + passage.sideways() * crossing;
  const double cost =
      passage.kind == Passage::Kind::kPortal
          ? here.cost + here.region->cost * Gap(here.point, point)
          : here.cost + here.region->cost * Gap(here.point, passage.from.cell) + passage.cost;
  const double to_go = query_->map->least_cost(query_->profile) * Gap(point, query_->goal.cell);
  if (!known) {
    record = {static_cast<uint32_t>(visits_.size()), records_.search()};
    visits_.emplace_back();
  } else if (visits_[record.visit].total <= cost + to_go) {
    return;
  }
  visits_[record.visit] = {passage, &region, point, cost, cost + to_go, expanding_};
  open_.Push(cost, to_go, record.visit);
}

void NavMeshSearch::AppendRoute(Route& route) {
  const NavMap& map = *query_->map;
  corridor_.clear();
  for (uint32_t visit = visits_[kGoal].parent; visit != kStart; visit = visits_[visit].parent)
    corridor_.push_back(visit);
  std::ranges::reverse(corridor_);
  const auto begin_stretch = [&](Location at, Travel travel, LinkRef link = {}) {
    route.push_back({map.Centre(at), travel, link});
    funnel_.Begin(at.cell);
  };
  const auto end_stretch = [&](Cell end) {
    for (const Cell corner : funnel_.Finish(end)) {
      const Vec3 position = WithZ(map.grid().Centre(corner), route.back().position.z);
      if (position != route.back().position) route.push_back({position});
    }
  };
  begin_stretch(query_->start, Travel::kWalk);
  for (const uint32_t visit : corridor_) {
    const Passage& passage = visits_[visit].passage;
    const Cell from = passage.from.cell;
    if (passage.kind == Passage::Kind::kPortal) {
      funnel_.Cross(from, from + passage.sideways() * (passage.width - 1), passage.to.cell - from);
    } else {
      end_stretch(from);
      begin_stretch(passage.to, TravelOf(passage.kind), passage.link);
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
