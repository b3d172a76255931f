#include "runtime/nav/knowledge/believed_map.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "runtime/core/sorting.h"

namespace foothold::nav {
namespace {

CellRect CellsUnder(const Grid& grid, const Rect& area) {
  return grid.Clip({grid.CellAt(area.min), grid.CellAt(area.max)});
}

// Calls visit(cell, entry) for the entries within `cells`.
template <typename Entry, typename Visit>
void ForEachWithin(const std::map<Cell, Entry>& entries, const CellRect& cells, Visit visit) {
  auto next = entries.lower_bound(cells.min);
  while (next != entries.end() && next->first.x <= cells.max.x) {
    const Cell cell = next->first;
    if (cell.y < cells.min.y || cell.y > cells.max.y) {
      next = entries.lower_bound({cell.y < cells.min.y ? cell.x : cell.x + 1, cells.min.y});
    } else {
      visit(cell, (next++)->second);
    }
  }
}

// The one of `floors_mm` that is nearest to `height`, in metres. Without any, `height` itself.
double NearestFloor(std::span<const int32_t> floors_mm, double height) {
  if (floors_mm.empty()) return height;
  return Metres(std::ranges::min(
      floors_mm, {}, [&](int32_t floor_mm) { return std::abs(Metres(floor_mm) - height); }));
}

}  // namespace

BelievedMap::BelievedMap(const NavMap& truth, Tick forget_ticks)
    : truth_(truth),
      forget_ticks_(forget_ticks),
      map_(truth),
      editor_(map_),
      unsettled_(truth.grid().size()) {
  editor_.Begin();
}

CellContent BelievedMap::LastNoticed(Cell cell) const {
  const auto waiting = notices_.find(cell);
  return waiting != notices_.end() ? waiting->second.back().content : CellContent::Of(map_, cell);
}

void BelievedMap::Compare(Cell cell) {
  const CellContent noticed = LastNoticed(cell);
  const CellContent real = CellContent::Of(truth_, cell);
  const bool differs = noticed != real;
  if (differs) {
    unnoticed_[cell] = {FloorsThatDiffer(noticed, real), noticed.HasSameFloors(real)};
  } else {
    unnoticed_.erase(cell);
  }
  unsettled_[map_.grid().Index(cell)] = differs || notices_.contains(cell);
}

void BelievedMap::AddNotice(Cell cell, CellContent content, Tick now) {
  if (content == LastNoticed(cell)) return;
  notices_[cell].push_back({now, std::move(content)});
  Compare(cell);
}

void BelievedMap::OnTrueChanges(std::span<const CellChange> changes) {
  for (const CellChange& change : changes) Compare(change.cell);
}

void BelievedMap::NoticeAll(Tick now) {
  for (const Cell cell : std::views::keys(unnoticed_))
    notices_[cell].push_back({now, CellContent::Of(truth_, cell)});
  unnoticed_.clear();
}

template <typename Entry>
void BelievedMap::ListSeen(const Sensor& sensor, const std::map<Cell, Entry>& entries) {
  const Grid& grid = map_.grid();
  seen_.clear();
  for (const Sensor::Eye& eye : sensor.eyes()) {
    ForEachWithin(entries, CellsUnder(grid, sensor.Reach(eye)), [&](Cell cell, const Entry& entry) {
      if (sensor.SeesFloor(eye, grid.Area({cell, cell}), NearestFloor(entry.floors_mm, eye.feet.z)))
        seen_.push_back(cell);
    });
  }
  SortAndDeduplicate(seen_);
}

void BelievedMap::Look(const Sensor& sensor, Tick now) {
  ListSeen(sensor, unnoticed_);
  // The floors come first, because they may explain the links.
  for (const Cell cell : seen_) {
    if (!unnoticed_.at(cell).only_links) NoticeFloors(cell, now);
  }
  for (const Cell cell : seen_) {
    if (unnoticed_.contains(cell)) NoticeLinks(cell, now);
  }
  if (forget_ticks_ > 0) Forget(sensor, now);
}

void BelievedMap::NoticeFloors(Cell cell, Tick now) {
  AddNotice(cell, {truth_.column(cell), truth_.cost(cell), LastNoticed(cell).links}, now);
}

void BelievedMap::NoticeLinks(Cell cell, Tick now) {
  const std::vector<SharedLink> noticed = LastNoticed(cell).links;
  CellContent content = CellContent::Of(truth_, cell);
  const auto has = [](std::span<const SharedLink> links, const SharedLink& link) {
    return std::ranges::any_of(links,
                               [&](const SharedLink& it) { return it->ref.id == link->ref.id; });
  };
  // No line of sight reaches the top of a new obstacle, so a climber sizes that up as a whole.
  for (const SharedLink& link : content.links) {
    if (has(noticed, link)) continue;
    for (const Cell along : UnnoticedFloorsAlong(*link)) NoticeFloors(along, now);
  }
  // What has become of a known link stays unknown for as long as the cause may be out of sight.
  for (const SharedLink& link : noticed) {
    if (UnnoticedFloorsAlong(*link).empty()) continue;
    std::erase_if(content.links, [&](const SharedLink& it) { return it->ref.id == link->ref.id; });
    content.links.push_back(link);
  }
  std::ranges::sort(content.links, {}, [](const SharedLink& link) { return link->ref.id; });
  AddNotice(cell, std::move(content), now);
}

std::vector<Cell> BelievedMap::UnnoticedFloorsAlong(const Link& link) const {
  CellRect course;
  for (const Vec3& point : link.course) course = course.With(map_.grid().CellAt(point.xy()));
  std::vector<Cell> cells;
  ForEachWithin(unnoticed_, course.Grown(map_.NodeReach(link.profile)),
                [&](Cell cell, const Difference& difference) {
                  if (!difference.only_links) cells.push_back(cell);
                });
  return cells;
}

void BelievedMap::Forget(const Sensor& sensor, Tick now) {
  ListSeen(sensor, memories_);
  for (const Cell cell : seen_) memories_.at(cell).seen_at = now;
  for (auto& [cell, memory] : memories_) {
    if (now - memory.seen_at < forget_ticks_ || notices_.contains(cell)) continue;
    memory.seen_at = now;
    AddNotice(cell, memory.first, now);
  }
}

void BelievedMap::Remember(const CellChange& change, Tick now) {
  const auto [entry, is_new] = memories_.try_emplace(change.cell);
  Memory& memory = entry->second;
  if (is_new) memory.first = {change.before, change.cost_before, change.links_before};
  const CellContent believed = CellContent::Of(map_, change.cell);
  memory.seen_at = now;
  memory.floors_mm = FloorsThatDiffer(memory.first, believed);
  if (believed == memory.first) memories_.erase(entry);
}

void BelievedMap::AddPhantom(Location at, Tick now) {
  // A cell's floor lies at several heights if it slopes or has steps.
  const auto is_that_floor = [&, &centre = *map_.surface(at)](const Surface& floor) {
    return floor.floor_mm < centre.ceiling_mm && centre.floor_mm < floor.ceiling_mm;
  };
  CellContent content = LastNoticed(at.cell);
  const Column& column = content.column;
  std::vector<Patch> patches = {{kWholeCell, {column.surfaces().begin(), column.surfaces().end()}}};
  if (column.patches() != nullptr) patches = *column.patches();
  for (Patch& patch : patches) std::erase_if(patch.surfaces, is_that_floor);
  content.column = Column(std::move(patches));
  AddNotice(at.cell, std::move(content), now);
}

void BelievedMap::Feel(const Vec3& feet, const MoverSettings& body, double radius,
                       bool with_links) {
  const Grid& grid = map_.grid();
  const Vec2 corner = {radius, radius};
  CellsUnder(grid, {feet.xy() - corner, feet.xy() + corner}).ForEach([&](Cell cell) {
    if (!unsettled_[grid.Index(cell)] ||
        Distance(feet.xy(), NearestIn(grid.Area({cell, cell}), feet.xy())) >= radius)
      return;
    const CellContent believed = CellContent::Of(map_, cell);
    CellContent felt = CellContent::Of(truth_, cell);
    if (!with_links) felt.links = believed.links;
    const auto feels_wrong = [&](const CellContent& content) {
      return (with_links ? content != felt : !content.HasSameFloors(felt)) &&
             std::abs(NearestFloor(FloorsThatDiffer(content, felt), feet.z) - feet.z) <=
                 body.height;
    };
    // A waiting notice is older than what is felt, and must not undo it.
    const auto waiting = notices_.find(cell);
    if (!feels_wrong(believed) &&
        (waiting == notices_.end() ||
         std::ranges::none_of(waiting->second, feels_wrong, &Notice::content)))
      return;
    notices_.erase(cell);
    arriving_.try_emplace(cell, std::move(felt));
  });
}

void BelievedMap::ChooseChunks(Tick released, size_t most_chunks) {
  std::vector<std::pair<Tick, size_t>> oldest;
  for (const auto& [cell, notices] : notices_) {
    if (notices.front().made_at <= released)
      oldest.emplace_back(notices.front().made_at, map_.ChunkIndex(cell));
  }
  SortAndDeduplicate(oldest);
  due_.clear();
  for (const auto& [made_at, chunk] : oldest) {
    const auto place = std::ranges::lower_bound(due_, chunk);
    if (due_.size() < most_chunks && (place == due_.end() || *place != chunk))
      due_.insert(place, chunk);
  }
}

std::span<const CellChange> BelievedMap::Commit(Tick now, Tick released, size_t most_chunks) {
  ChooseChunks(released, most_chunks);
  for (auto next = notices_.begin(); !due_.empty() && next != notices_.end();) {
    auto& [cell, notices] = *next;
    const auto later = std::ranges::upper_bound(notices, released, {}, &Notice::made_at);
    if (later != notices.begin() && std::ranges::binary_search(due_, map_.ChunkIndex(cell))) {
      arriving_[cell] = std::move((later - 1)->content);
      notices.erase(notices.begin(), later);
    }
    next = notices.empty() ? notices_.erase(next) : std::next(next);
  }
  if (arriving_.empty()) return {};

  ApplyArriving();
  const std::span<const CellChange> changes = editor_.Commit();
  for (const Cell cell : std::views::keys(arriving_)) Compare(cell);
  for (const CellChange& change : changes) {
    // A link goes when its end has no room, wherever it starts.
    if (!arriving_.contains(change.cell)) Compare(change.cell);
    if (forget_ticks_ > 0) Remember(change, now);
  }
  arriving_.clear();
  return changes;
}

void BelievedMap::ApplyArriving() {
  for (const auto& [cell, content] : arriving_) {
    editor_.SetColumn(cell, content.column);
    editor_.SetCost(cell, content.cost);
  }
  editor_.Settle();
  for (const auto& [cell, content] : arriving_) {
    const std::span<const SharedLink> present = map_.LinksFrom(cell);
    if (AreSameLinks(present, content.links)) continue;
    for (const SharedLink& link : std::vector(present.begin(), present.end()))
      editor_.RemoveLink(cell, link->ref.id);
    // A link whose other end has yet to arrive stays unnoticed, and is noticed again.
    for (const SharedLink& link : content.links) {
      if (map_.Fits(*link)) editor_.SetLink(*link);
    }
  }
}

void BelievedMap::Persist(Archive& archive) {
  editor_.PersistBeside(archive, truth_);
  // They show in the hash when they reach the map.
  archive.Unhashed("notices", notices_).Unhashed("memories", memories_);
  if (!archive.restoring()) return;
  const auto is_inside = [&](Cell cell) { return map_.grid().Contains(cell); };
  const auto has_profiles = [&](const CellContent& content) {
    return std::ranges::all_of(content.links, [&](const SharedLink& link) {
      return link->profile < map_.profiles().size();
    });
  };
  const auto is_sound = [&](const std::vector<Notice>& notices) {
    return !notices.empty() && std::ranges::is_sorted(notices, {}, &Notice::made_at) &&
           std::ranges::all_of(notices, has_profiles, &Notice::content);
  };
  if (!archive.Require(
          std::ranges::all_of(std::views::keys(notices_), is_inside) &&
              std::ranges::all_of(std::views::keys(memories_), is_inside) &&
              std::ranges::all_of(std::views::values(memories_), has_profiles, &Memory::first) &&
              std::ranges::all_of(std::views::values(notices_), is_sound),
          "a notice is outside the map or out of order, or its link has no profile"))
    return;
  std::vector<Cell> cells;
  map_.ListCellsThatDiffer(truth_, cells);
  for (const Cell cell : cells) Compare(cell);
  for (const Cell cell : std::views::keys(notices_)) Compare(cell);
}

}  // namespace foothold::nav
