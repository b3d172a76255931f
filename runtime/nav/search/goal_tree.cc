#include "runtime/nav/search/goal_tree.h"

#include <cmath>

#include "foothold/core/check.h"
#include "foothold/nav/map_editor.h"
#include "foothold/nav/surface.h"
#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

// Multiples of 2^-30 are exact up to twice this.
constexpr double kGreatestExactCost = 0x1p22;

}  // namespace

void Distances::Persist(Archive& archive) {
  archive.Field("settled", settled).Field("offered", offered);
  archive.Require(settled >= 0 && offered >= 0, "a distance is negative");
}

void DistanceField::Clear() {
  for (std::unique_ptr<Tile>& tile : tiles_) spares_.push_back(std::move(tile));
  tiles_.clear();
  numbers_.Clear();
  layers_ = 0;
}

void DistanceField::AddTile() {
  if (spares_.empty()) spares_.push_back(std::make_unique<Tile>());
  tiles_.push_back(std::move(spares_.back()));
  spares_.pop_back();
  tiles_.back()->fill({});
}

bool DistanceField::MayCover(const CellRect& cells) const {
  for (int layer = 0; layer < layers_; ++layer) {
    for (int y = cells.min.y & -kTileSide; y <= cells.max.y; y += kTileSide) {
      for (int x = cells.min.x & -kTileSide; x <= cells.max.x; x += kTileSide) {
        if (numbers_.Find(Key({{x, y}, layer}))) return true;
      }
    }
  }
  return false;
}

void DistanceField::Persist(Archive& archive) {
  std::vector<uint64_t> keys(numbers_.keys().begin(), numbers_.keys().end());
  std::ranges::sort(keys);
  archive.Field("layers", layers_).Unbounded("keys", keys);
  archive.Require(layers_ <= Column::kMaxLayers, "a search has too many floors");
  for (const uint64_t key : keys) {
    if (archive.ok()) archive.Field("tile", TileOf(key));
  }
}

void GoalTree::Begin(const Query& query) {
  query_ = query;
  ChargeTo(query.account);
  lattice_.emplace(*query_.map, query_.profile, sweeper_, query_.avoided_links);
  field_[query_.goal].offered = 0;
  queued_.assign(1, lattice_->Id(query_.goal));
  Requeue();
}

void GoalTree::Clear() {
  query_.map.reset();
  field_.Clear();
  stale_.clear();
  open_.Clear();
}

void GoalTree::MoveStart(const Query& query) {
  const std::shared_ptr<const NavMap> before = query_.map;
  query_ = query;
  ChargeTo(query.account);
  lattice_.emplace(*query_.map, query_.profile, sweeper_, query_.avoided_links);
  MarkStale(*before);
  // The frontier is small, so it is keyed afresh for the new start.
  ListQueued();
  Requeue();
}

void GoalTree::MarkStale(const NavMap& before) {
  const Grid& grid = query_.map->grid();
  const int influence = lattice_->influence();
  const int longest_move = lattice_->longest_move();
  for (size_t chunk = 0; chunk < before.chunk_count(); ++chunk) {
    if (query_.map->ChunkVersion(chunk) != before.ChunkVersion(chunk))
      Charge(query_.account, Operation::kChunkComparison);
  }
  query_.map->ListCellsThatDiffer(before, changed_);
  for (const Cell changed : changed_) {
    const CellRect around = grid.Clip(CellRect{changed, changed}.Grown(influence));
    if (field_.MayCover(grid.Clip(around.Grown(longest_move))))
      around.ForEach([&](Cell cell) { stale_.push_back(cell); });
    // A link may lead into the tree from any distance.
    if (!query_.map->LinksFrom(changed).empty()) stale_.push_back(changed);
  }
  SortAndDeduplicate(stale_);
}

void GoalTree::ListQueued() {
  queued_.clear();
  for (const OpenList::Entry& entry : open_.entries()) {
    const auto id = static_cast<uint32_t>(entry.state);
    if (!field_.Get(lattice_->At(id)).consistent()) queued_.push_back(id);
  }
  SortAndDeduplicate(queued_);
}

void GoalTree::Requeue() {
  open_.Clear();
  for (const uint32_t id : queued_) Queue(lattice_->At(id), field_.Get(lattice_->At(id)));
  UpdateState();
}

void GoalTree::Queue(Location at, const Distances& distances) {
  if (!distances.consistent()) open_.Push(KeyOf(at, distances));
}

OpenList::Entry GoalTree::KeyOf(Location at, const Distances& distances) const {
  const double to_go = Span(query_.start.cell, at.cell);
  // Among equal totals, every distance that has risen goes first. The rest can then go nearest the
  // start first, as in A*, and most of them never go at all.
  if (distances.settled < distances.offered)
    return {distances.settled + to_go, -1, lattice_->Id(at)};
  return {distances.offered + to_go, to_go, lattice_->Id(at)};
}

double GoalTree::Quantized(Location from, Location to, double cost) const {
  const double units = std::floor(cost / query_.map->least_cost(query_.profile) * 0x1p30 + 0.5);
  return std::max(std::max(units, 1.0) * 0x1p-30, Span(from.cell, to.cell));
}

std::pair<Location, double> GoalTree::BestSuccessor(Location from) const {
  std::pair best(from, kInfinity);
  lattice_->ForEachMove(from, [&](Location to, int, double cost) {
    const double total = Quantized(from, to, cost) + field_.Get(to).settled;
    if (total < best.second) best = {to, total};
  });
  return best;
}

void GoalTree::Reconsider(Location at) {
  const double offered = at == query_.goal ? 0 : BestSuccessor(at).second;
  if (offered == field_.Get(at).offered) return;
  Distances& distances = field_[at];
  distances.offered = offered;
  Queue(at, distances);
}

void GoalTree::Step() {
  if (stale_.empty()) {
    const Location at = lattice_->At(static_cast<uint32_t>(open_.top().state));
    open_.Pop();
    Expand(at);
  } else {
    // Floors that have gone are in the field, and new ones on the map.
    for (Location at = {stale_.back()};
         at.layer < field_.layers() || query_.map->surface(at) != nullptr; ++at.layer)
      Reconsider(at);
    stale_.pop_back();
  }
  UpdateState();
}

void GoalTree::Expand(Location at) {
  Distances& distances = field_[at];
  const double was = distances.settled;
  const bool fell = distances.offered < was;
  distances.settled = fell ? distances.offered : kInfinity;
  Queue(at, distances);
  lattice_->ForEachMoveInto(at, [&](Location from, double cost) {
    const double step = Quantized(from, at, cost);
    Distances& before = field_[from];
    if (step + distances.settled < before.offered) {
      before.offered = step + distances.settled;
      Queue(from, before);
    } else if (!fell && before.offered == step + was) {
      Reconsider(from);
    }
  });
}

void GoalTree::UpdateState() {
  state_ = SearchState::kRunning;
  if (!stale_.empty()) return;
  for (; !open_.empty(); open_.Pop()) {
    const Location at = lattice_->At(static_cast<uint32_t>(open_.top().state));
    const Distances distances = field_.Get(at);
    if (!distances.consistent() && KeyOf(at, distances) == open_.top()) break;
  }
  const double best = field_.Get(query_.start).offered;
  const OpenList::Entry next = open_.empty() ? OpenList::Entry{kInfinity, 0, 0} : open_.top();
  if (best == kInfinity && open_.empty()) {
    state_ = SearchState::kNoPath;
  } else if (std::min(best, next.total) > kGreatestExactCost) {
    state_ = SearchState::kUnsuited;
  } else if (best < next.total || (best == next.total && next.to_go >= 0)) {
    state_ = SearchState::kFound;
  }
}

void GoalTree::AppendRoute(Route& route) const {
  route.push_back({query_.map->StandingPoint(query_.profile, query_.start)});
  double left = kInfinity;
  for (Location here = query_.start; here != query_.goal;) {
    const auto [next, cost] = BestSuccessor(here);
    FOOTHOLD_CHECK(cost < left, "each step of a D* Lite route lowers the cost to the goal");
    route.push_back(lattice_->Arrival(here, next));
    here = next;
    left = cost;
  }
}

void GoalTree::Persist(Archive& archive, const NavMap& base) {
  auto snapshot = std::make_shared<NavMap>(archive.restoring() ? base : *query_.map);
  MapEditor::PersistDifference(archive, *snapshot, base);
  ListQueued();
  archive.Field("agent", query_.agent).Field("profile", query_.profile);
  archive.Field("start", query_.start)
      .Field("goal", query_.goal)
      .Field("avoided_links", query_.avoided_links);
  archive.Field("field", field_).Field("stale", stale_).Field("queued", queued_);
  if (!archive.restoring()) return;

  query_.map = snapshot;
  const Grid& grid = base.grid();
  const auto standable = [&](Location at) {
    return at.layer >= 0 && snapshot->node(query_.profile, at).standable;
  };
  const bool sound =
      query_.profile < base.profiles().size() && standable(query_.start) &&
      standable(query_.goal) &&
      std::ranges::all_of(
          stale_, [&](Cell cell) { return grid.Contains(cell); }) &&
      std::ranges::all_of(
          queued_, [&](uint32_t id) { return id < grid.size() * Column::kMaxLayers; });
  if (!archive.Require(sound, "a saved D* Lite search does not fit the map")) return;
  lattice_.emplace(*query_.map, query_.profile, sweeper_, query_.avoided_links);
  Requeue();
}

}  // namespace foothold::nav
