#include "tests/runtime/nav/search/proving_ground.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "runtime/nav/search/lattice.h"
#include "tests/runtime/nav/test_links.h"

namespace foothold::nav {
namespace {

NavMap RandomEmptyMap(RandomStream& random, Features features) {
  const double cell_size = std::array{0.25, 0.5, 1.0}[random.Below(3)];
  const Grid grid = {random.Between(8, 72), random.Between(8, 48), cell_size, {-3.3, 7.1}};
  Profile profile;
  profile.body.radius = cell_size * random.Uniform(0.05, random.Chance(0.5) ? 0.4 : 1.8);
  if (features.floors && random.Chance(0.6)) profile.max_drop = random.Uniform(0.5, 3);
  if (features.floors && random.Chance(0.5)) profile.slope_cost = random.Uniform(0, 4);
  return NavMap(grid, {profile});
}

}  // namespace

ProvingGround::ProvingGround(uint64_t seed, Features features)
    : random_(seed, "proving ground"),
      features_(features),
      map_(RandomEmptyMap(random_, features)),
      editor_(map_) {
  editor_.Begin();
  for (uint64_t edits = random_.Below(map_.grid().size() / 20); edits > 0; --edits) Edit();
  for (int rounds = 0; rounds < 4; ++rounds) EditLinks();
  editor_.Commit();
}

ProvingGround::ProvingGround(const Grid& grid, const Profile& profile)
    : random_(0, "proving ground"), map_(grid, {profile}), editor_(map_) {
  editor_.Begin();
}

void ProvingGround::Fill(const CellRect& cells, const Column& column) {
  cells.ForEach([&](Cell cell) { editor_.SetColumn(cell, column); });
}

void ProvingGround::Change() {
  for (int edits = random_.Between(1, 3); edits > 0; --edits) Edit();
  EditLinks();
  editor_.Commit();
}

void ProvingGround::EditLinks() {
  if (!features_.links) return;
  editor_.Settle();
  map_.grid().all().ForEach([&](Cell cell) {
    if (!map_.LinksFrom(cell).empty() && random_.Chance(0.15))
      editor_.RemoveLink(cell, map_.LinksFrom(cell).front()->ref.id);
  });
  for (int links = random_.Between(0, 4); links > 0; --links) {
    const std::optional<Location> from = RandomLocation();
    const std::optional<Location> to = RandomLocation();
    if (!from || !to || from == to) continue;
    const double length = Distance(map_.StandingPoint(0, *from), map_.StandingPoint(0, *to));
    editor_.SetLink(LinkBetween(map_, *from, *to, length * random_.Uniform(0.2, 1.5)));
  }
}

void ProvingGround::Edit() {
  const Grid& grid = map_.grid();
  const Cell corner = {random_.Between(0, grid.columns - 1), random_.Between(0, grid.rows - 1)};
  const auto patch = [&](int most_x, int most_y) {
    return grid.Clip(
        {corner, corner + Cell{random_.Between(0, most_x), random_.Between(0, most_y)}});
  };
  if (features_.costs && random_.Chance(0.3)) {
    const double cost =
        random_.Chance(0.03) ? random_.Uniform(0.3, 1) : 0.1 * random_.Between(10, 50);
    patch(6, 6).ForEach([&](Cell cell) { editor_.SetCost(cell, cost); });
  } else if (features_.floors && random_.Chance(0.5)) {
    BuildFloors(patch(12, 12));
  } else if (random_.Chance(0.2)) {
    Fill(patch(5, 5), Column::Plain());
  } else {
    const CellRect cells = random_.Chance(0.6)   ? patch(1, 1)
                           : random_.Chance(0.5) ? patch(14, 0)
                                                 : patch(0, 14);
    Fill(cells, random_.Chance(0.7) ? Column::Wall(2) : Column());
  }
}

void ProvingGround::BuildFloors(const CellRect& cells) {
  enum Kind : uint8_t { kPlatform, kStairs, kRamp, kBridge, kLowRoof, kKinds };
  const uint64_t kind = random_.Below(kKinds);
  const int32_t height_mm = 300 * random_.Between(-2, 7);
  const auto rise_mm = static_cast<int16_t>(400 * map_.grid().cell_size);
  cells.ForEach([&](Cell cell) {
    const Cell offset = cell - cells.min;
    Column column;
    if (kind == kPlatform) {
      column.Add({.floor_mm = height_mm});
    } else if (kind == kStairs) {
      column.Add({.floor_mm = std::min(300 * (offset.y + 1), 2100)});
    } else if (kind == kRamp) {
      column.Add({.floor_mm = rise_mm * offset.x + rise_mm / 2,
                  .rise_x_mm = rise_mm,
                  .slope_permille = 400});
    } else {
      column.Add({.ceiling_mm = kind == kBridge ? 2000 : 1500}).Add({.floor_mm = 2100});
    }
    editor_.SetColumn(cell, column);
  });
}

std::optional<Location> ProvingGround::RandomLocation() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Location at = {
        {random_.Between(0, map_.grid().columns - 1), random_.Between(0, map_.grid().rows - 1)},
        random_.Between(0, 1)};
    if (map_.node(0, at).standable) return at;
  }
  return std::nullopt;
}

Query ProvingGround::Ask(Location start, Location goal, AgentId agent) const {
  return {std::make_shared<const NavMap>(map_), 0, start, goal, agent};
}

std::optional<Query> ProvingGround::AskAtRandom() {
  const std::optional<Location> start = RandomLocation();
  const std::optional<Location> goal = RandomLocation();
  if (!start || !goal) return std::nullopt;
  return Ask(*start, *goal);
}

bool Answer::operator==(const Answer& other) const {
  return expansions == other.expansions &&
         std::ranges::equal(route, other.route, [](const Waypoint& a, const Waypoint& b) {
           return a.position == b.position && a.travel == b.travel && a.link == b.link;
         });
}

Answer Conclude(Search& search, int64_t slice) {
  Answer answer;
  while (search.state() == SearchState::kRunning) {
    const int64_t expanded = search.Advance(slice);
    EXPECT_TRUE(expanded > 0 && expanded <= slice) << expanded;
    answer.expansions += expanded;
  }
  if (search.state() == SearchState::kFound) search.AppendRoute(answer.route);
  search.End();
  return answer;
}

Answer AnswerOf(Search& search, const Query& query, int64_t slice) {
  search.Begin(query);
  return Conclude(search, slice);
}

double CheapestCost(const Query& query) {
  Sweeper sweeper;
  const Lattice lattice(*query.map, query.profile, sweeper);
  std::vector<bool> reached(lattice.size());
  std::set<std::pair<double, uint32_t>> frontier = {{0, lattice.Id(query.start)}};
  while (!frontier.empty()) {
    const auto [cost, id] = frontier.extract(frontier.begin()).value();
    if (id == lattice.Id(query.goal)) return cost;
    if (reached[id]) continue;
    reached[id] = true;
    lattice.ForEachMove(lattice.At(id), [&](Location to, int, double step) {
      if (!reached[lattice.Id(to)]) frontier.emplace(cost + step, lattice.Id(to));
    });
  }
  return kInfinity;
}

double CostByMoves(const Query& query, const Route& route) {
  if (route.empty()) return kInfinity;
  Sweeper sweeper;
  const Lattice lattice(*query.map, query.profile, sweeper);
  EXPECT_EQ(route.front().position, query.map->StandingPoint(0, query.start));
  Location here = query.start;
  double total = 0;
  for (size_t i = 1; i < route.size(); ++i) {
    double step = kInfinity;
    const auto match = [&](Location to, int, double cost) {
      if (query.map->StandingPoint(0, to) != route[i].position) return;
      here = to;
      step = cost;
    };
    if (route[i].travel == Travel::kWalk) {
      lattice.ForEachWalk(here, match);
    } else if (route[i].travel == Travel::kLink) {
      lattice.ForEachLink(here, [&](const Link& link) {
        if (link.ref == route[i].link) match(link.to, 0, link.cost / query.map->grid().cell_size);
      });
    } else {
      lattice.ForEachDrop(here, match);
    }
    EXPECT_LT(step, kInfinity) << "waypoint " << i << " is not one move on";
    total += step;
  }
  EXPECT_EQ(here, query.goal);
  return total;
}

}  // namespace foothold::nav
