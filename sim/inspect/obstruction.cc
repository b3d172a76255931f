// What lies between a stranded agent and its goal.
#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include "foothold/nav/agent.h"
#include "reports/inspect/level_output.h"
#include "runtime/nav/search/endpoints.h"
#include "sim/inspect/profile_survey.h"
#include "sim/inspect/reasons.h"
#include "sim/inspect/refused.h"

namespace foothold::sim {
namespace {

using reports::RefusedRecord;

constexpr int kNoRoute = std::numeric_limits<int>::max();

// Why a body cannot stand at a point.
std::string WhyNoStanding(const Subject& subject, const Vec3& point) {
  constexpr double kDeepest = 1000;
  const nav::Grid& grid = subject.map().grid();
  if (!grid.Contains(grid.CellAt(point.xy()))) return "it is outside the map";
  const MoverSettings& body = subject.profile().body;
  const Vec3 knee = point + Vec3{0, 0, body.step_height};
  const std::optional<Hit> floor = subject.world().Raycast(knee, {0, 0, -kDeepest}, body.filter);
  if (!floor) return "there is no floor under it";
  if (floor->fraction == 0)
    return "it is inside " + BlockerText(subject.NameOf(floor->body), {1, 0, 0});
  if (point.z - floor->point.z > body.height)
    return std::format("it is {:.2f} m above the floor", point.z - floor->point.z);
  if (floor->normal.z < Cos(body.max_slope_radians)) {
    return std::format("the floor slopes {:.0f}°, and the profile walks up to {:.0f}°",
                       Atan2(Length(floor->normal.xy()), floor->normal.z) * 180 / kPi,
                       body.max_slope_radians * 180 / kPi);
  }
  const double radius = subject.profile().footprint();
  const Capsule upper = {floor->point + Vec3{0, 0, body.step_height}, radius,
                         std::max(body.height + body.skin - body.step_height, 2 * radius)};
  if (const std::optional<Contact> contact = subject.world().DeepestOverlap(upper, body.filter)) {
    return std::format("{} reaches {:.2f} m into the body",
                       BlockerText(subject.NameOf(contact->body), contact->normal), contact->depth);
  }
  return "the floor there is too small or too uneven for the footprint";
}

// By region: the fewest refused places on any way from there to `goal`.
std::vector<int> RefusalsToGo(const Regions& regions,
                              const std::vector<const RefusedRecord*>& refused, int goal) {
  std::vector<int> counts(regions.exits().size(), kNoRoute);
  counts[goal] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    const auto relax = [&](size_t from, int to, int cost) {
      if (counts[to] == kNoRoute || counts[to] + cost >= counts[from]) return;
      counts[from] = counts[to] + cost;
      changed = true;
    };
    for (size_t from = 1; from < counts.size(); ++from) {
      for (const int to : regions.exits()[from]) relax(from, to, 0);
    }
    for (const RefusedRecord* it : refused) {
      if (it->from_region != reports::kNoRegion) relax(it->from_region, it->to_region, 1);
    }
  }
  return counts;
}

// Lower for what a designer more likely meant to be crossed: a near miss or a door, before a wall.
double Unlikelihood(const RefusedRecord& refused) {
  constexpr double kNamedBody = 1;
  constexpr double kWall = 1000;
  const reports::ReasonRecord& reason = refused.reasons.front();
  if (refused.kind == "passage" && reason.code == "blocked")
    return reason.blocker.empty() ? kWall : kNamedBody;
  // To the decimetre, so that the nearer of two like places comes first.
  return std::round(refused.excess() * 10) / 10;
}

}  // namespace

reports::Obstruction ProfileSurvey::WhatLiesBetween(const Vec3& feet, const Vec3& goal) {
  constexpr size_t kMostTold = 3;
  const nav::NavMap& map = subject_.map();
  const int start = RegionAt(feet);
  if (start == reports::kNoRegion)
    return {std::format("It cannot set out from {}: {}.", reports::PlaceText(feet),
                        WhyNoStanding(subject_, feet))};
  nav::Sweeper sweeper;
  const nav::Route end =
      nav::EndOfPathTo(map, subject_.world(), subject_.id(), goal, nav::kArrivalRadius, sweeper);
  const std::optional<nav::Exit> exit =
      end.empty() ? std::nullopt : nav::FindExit(map, subject_.id(), end[0].position, 0, sweeper);
  if (!exit)
    return {std::format("It cannot stand at its goal: {}.", WhyNoStanding(subject_, goal))};
  const int target = regions_.Of(exit->node);
  const std::vector<bool> reached = regions_.ReachedFrom(start);
  if (reached[target]) return {"The map now has a way to its goal."};

  if (!walls_) {
    walls_ = FindRefusedPassages(subject_, regions_, /*walls=*/true);
    std::erase_if(*walls_, [](const RefusedRecord& it) { return it.reasons[0].code != "blocked"; });
  }
  std::vector<const RefusedRecord*> refused;
  for (const auto* list : {&report_.refused, &*walls_}) {
    for (const RefusedRecord& it : *list) refused.push_back(&it);
  }
  const std::vector<int> to_go = RefusalsToGo(regions_, refused, target);
  const auto detour = [&](const RefusedRecord::Place& place) {
    return Distance(feet, place.from) + Distance(place.to, goal);
  };
  std::vector<RefusedRecord> exits;
  for (const RefusedRecord* it : refused) {
    // Where a graph would lead is not known. Nor is it for some edges, which are a last resort.
    const bool leads_on = !it->graph.empty() || to_go[it->to_region] < to_go[start] ||
                          (to_go[start] == kNoRoute && it->to_region == reports::kNoRegion);
    if (it->from_region == reports::kNoRegion || !reached[it->from_region] || !leads_on) continue;
    exits.push_back(*it);
    exits.back().places = {std::ranges::min(it->places, {}, detour)};
  }
  std::ranges::stable_sort(exits, {}, [&](const RefusedRecord& it) {
    return std::pair(Unlikelihood(it), detour(it.places[0]));
  });

  reports::Obstruction obstruction = {std::format(
      "It is in region {} ({:.1f} m²), and its goal is in region {} ({:.1f} m²).", start,
      report_.regions[start - 1].area, target, report_.regions[target - 1].area)};
  if (to_go[start] == kNoRoute) {
    obstruction.summary += exits.empty() ? " No edge or passage leads toward it."
                                         : " Where these refused places lead is not known.";
  } else if (to_go[start] > 1) {
    obstruction.summary += std::format(" It is {} refused places away.", to_go[start]);
  }
  std::set<std::string> told;
  for (RefusedRecord& it : exits) {
    if (told.size() < kMostTold && told.insert(it.body + it.text).second)
      obstruction.between.push_back(std::move(it));
  }
  return obstruction;
}

}  // namespace foothold::sim
