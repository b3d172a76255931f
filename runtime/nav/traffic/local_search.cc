#include "runtime/nav/traffic/local_search.h"

#include <algorithm>

#include "runtime/nav/search/endpoints.h"

namespace foothold::nav {
namespace {

// Added for each metre on one of the query's avoided paths.
constexpr double kAvoidedPathCost = 3;
// Bounds the work of straightening, for each waypoint.
constexpr size_t kMostSkipped = 24;

}  // namespace

const Route& LocalSearch::Run(const LocalQuery& query) {
  Begin(query);
  RunUntil(query.cap);
  return route_;
}

void LocalSearch::Begin(const LocalQuery& query) {
  query_ = &query;
  lattice_.emplace(map_, query.profile, sweeper_);
  // A stride could pass over the start of a link.
  stride_ = query.any_travel ? 1 : std::max(1, Floor(body().radius / map_.grid().cell_size));
  visits_.assign({{.point = query.feet, .cost = 0}, {}});
  visit_of_.clear();
  open_.Clear();
  route_.clear();
  expansions_ = 0;
  StepOntoLattice();
}

bool LocalSearch::RunUntil(int64_t expansions) {
  while (!open_.empty() && expansions_ < query_->cap) {
    if (expansions_ >= expansions) return false;
    const auto index = static_cast<uint32_t>(open_.top().state);
    open_.Pop();
    if (std::exchange(visits_[index].closed, true)) continue;
    ++expansions_;
    if (query_->target ? index == kTarget : query_->suits(visits_[index].at)) {
      TraceRoute(index);
      open_.Clear();
    } else {
      Expand(index);
    }
  }
  return true;
}

void LocalSearch::StepOntoLattice() {
  const Vec3 feet = query_->feet;
  const Cell middle = map_.grid().CellAt(feet.xy());
  const auto offer_within = [&](int reach) {
    GatherPenalties(feet, 2 * (reach + 1) * map_.grid().cell_size);
    CellRect{middle, middle}.Grown(reach).ForEach([&](Cell cell) {
      for (Location at = {cell, 0}; map_.surface(at) != nullptr; ++at.layer) {
        if (!map_.node(query_->profile, at).standable) continue;
        const Vec3 place = map_.StandingPoint(query_->profile, at);
        if (const auto price = sweeper_.Price(map_, query_->profile, {feet, place}))
          Offer(kFeet, VisitFor(at), at, {place}, *price);
      }
    });
  };
  if (!query_->any_travel) offer_within(std::min(stride_, 2));
  if (open_.empty()) offer_within(EntryReach(map_, query_->profile));
}

void LocalSearch::Expand(uint32_t index) {
  const Visit here = visits_[index];
  const double cell_size = map_.grid().cell_size;
  const double reach = 1.5 * stride_ * cell_size;
  GatherPenalties(here.point, reach);
  lattice_->ForEachWalk(here.at, [&](Location to, int direction, double cells) {
    int steps = 1;
    for (; steps < stride_ && IsOpenGround(to); ++steps)
      to = map_.Neighbour(query_->profile, to, direction);
    Offer(index, VisitFor(to), to, {map_.StandingPoint(query_->profile, to)},
          steps * cells * cell_size);
  });
  if (query_->target && Distance(here.point.xy(), query_->target->xy()) <= reach) {
    if (const auto price = sweeper_.Price(map_, query_->profile, {here.point, *query_->target}))
      Offer(index, kTarget, {}, {*query_->target}, *price);
  }
  if (query_->any_travel) OfferDropsAndLinks(index);
}

void LocalSearch::OfferDropsAndLinks(uint32_t from) {
  const Visit here = visits_[from];
  lattice_->ForEachDrop(here.at, [&](Location to, int, double cells) {
    const Vec3 landing = map_.StandingPoint(query_->profile, to);
    GatherPenalties(here.point, Distance(here.point.xy(), landing.xy()));
    Offer(from, VisitFor(to), to, {landing, Travel::kDrop}, cells * map_.grid().cell_size);
  });
  lattice_->ForEachLink(here.at, [&](const Link& link) {
    double farthest = 0;
    for (const Vec3& point : link.course)
      farthest = std::max(farthest, Distance(here.point.xy(), point.xy()));
    GatherPenalties(here.point, farthest + kGap);
    Offer(from, VisitFor(link.to), link.to,
          {map_.StandingPoint(query_->profile, link.to), Travel::kLink, link.ref}, link.cost,
          &link);
  });
}

uint32_t LocalSearch::VisitFor(Location at) {
  const bool shared = stride_ > 1 && IsOpenGround(at);
  if (shared) at.cell = {at.cell.x / stride_, at.cell.y / stride_};
  const auto [entry, is_new] =
      visit_of_.try_emplace(uint64_t{lattice_->Id(at)} * 2 + (shared ? 1 : 0), visits_.size());
  if (is_new) visits_.emplace_back();
  return entry->second;
}

void LocalSearch::Offer(uint32_t from, uint32_t to, Location at, const Waypoint& arrival,
                        double price, const Link* link) {
  const Vec3& point = arrival.position;
  double cost = visits_[from].cost + price;
  if (visits_[to].closed || cost >= visits_[to].cost) return;
  if (link == nullptr) cost += Surcharge({visits_[from].point, point, arrival.travel});
  for (size_t i = 1; link != nullptr && i < link->course.size(); ++i)
    cost += Surcharge({link->course[i - 1], link->course[i], Travel::kLink});
  const double to_go =
      query_->target ? map_.least_cost() * Distance(point.xy(), query_->target->xy()) : 0;
  if (cost >= visits_[to].cost || cost + to_go > query_->cost_limit) return;
  visits_[to] = {point, at, cost, from, /*closed=*/false, arrival.travel, arrival.link};
  open_.Push(cost, to_go, to);
}

void LocalSearch::GatherPenalties(const Vec3& point, double length) {
  penalties_.clear();
  const double reach = length + body().radius + kGap;
  const auto gather = [&](AgentId other, const Disc& disc) {
    if (Distance(disc.centre, point.xy()) > reach + disc.radius) return;
    if (const double penalty = query_->penalty(other); penalty > 0)
      penalties_.emplace_back(disc, penalty);
  };
  reservations_.ForEachNear(point.xy(), reach,
                            [&](AgentId other) { gather(other, reservations_.body(other)); });
  reservations_.ForEachBookedNear(point.xy(), reach, gather);
}

double LocalSearch::Surcharge(const Leg& leg) const {
  if (penalties_.empty() && query_->avoided_paths.empty()) return 0;
  const SweptLeg swept(body(), leg);
  // The greatest and not the sum, which would depend on the order of the list.
  double penalty = 0;
  for (const auto& [disc, price] : penalties_) {
    if (swept.DistanceTo(disc, kGap) < kInfinity) penalty = std::max(penalty, price);
  }
  const int pieces = query_->avoided_paths.empty() ? 0 : Floor(swept.length / body().radius) + 1;
  for (int piece = 1; piece <= pieces; ++piece) {
    const Disc disc = swept.At(swept.length * piece / pieces);
    const auto passes = [&](const SweptPath& way) { return way.PassesWithin(kGap, disc); };
    if (std::ranges::any_of(query_->avoided_paths, passes))
      penalty += kAvoidedPathCost * swept.length / pieces;
  }
  return penalty;
}

void LocalSearch::TraceRoute(uint32_t last) {
  trail_.assign(1, last);
  while (trail_.back() != kFeet) trail_.push_back(visits_[trail_.back()].parent);
  std::ranges::reverse(trail_);
  route_.push_back({query_->feet});
  for (size_t from = 0; from + 1 < trail_.size();) {
    size_t to = from + 1;
    const auto is_walk = [&](size_t step) { return visits_[trail_[step]].travel == Travel::kWalk; };
    while (to + 1 < trail_.size() && to - from < kMostSkipped && is_walk(to) && is_walk(to + 1) &&
           IsShortcut(visits_[trail_[from]], visits_[trail_[to + 1]])) {
      ++to;
    }
    const Visit& arrival = visits_[trail_[to]];
    route_.push_back({arrival.point, arrival.travel, arrival.link});
    from = to;
  }
}

bool LocalSearch::IsShortcut(const Visit& from, const Visit& to) {
  const Leg leg = {from.point, to.point};
  const std::optional<double> price = sweeper_.Price(map_, query_->profile, leg);
  if (!price) return false;
  GatherPenalties(from.point, leg.length());
  const SweptLeg swept(body(), leg);
  const auto is_met = [&](const auto& penalty) {
    return swept.DistanceTo(penalty.first, kGap) < kInfinity;
  };
  return std::ranges::none_of(penalties_, is_met) &&
         *price + Surcharge(leg) <= to.cost - from.cost + kTouchMargin;
}

}  // namespace foothold::nav
