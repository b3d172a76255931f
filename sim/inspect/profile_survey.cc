#include "sim/inspect/profile_survey.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "reports/format/text.h"
#include "runtime/links/link_source.h"
#include "runtime/links/link_steps.h"
#include "runtime/nav/search/endpoints.h"
#include "sim/inspect/place_index.h"
#include "sim/inspect/refused.h"

namespace foothold::sim {
namespace {

using reports::kNoRegion;
using reports::RefusedRecord;

// In square metres. A smaller region is the top of a prop.
constexpr double kLeastUsefulArea = 1;

std::string LimitsText(const Subject& subject) {
  const nav::Profile& profile = subject.profile();
  const MoverSettings& body = profile.body;
  std::string text = std::format(
      "radius {:.2f} m, height {:.2f} m, steps to {:.2f} m, slopes to {:.0f}°, drops to {:.2f} m",
      body.radius, body.height, body.step_height, body.max_slope_radians * 180 / kPi,
      profile.max_drop);
  if (!subject.abilities()) return text + "; it does not climb";
  text += std::format("; it climbs, and jumps {:.2f} m", subject.abilities()->jump_height());
  if (const std::vector<std::string> barred = subject.BarredActions(); !barred.empty())
    text += "; it may not begin " + reports::ListInWords(barred);
  return text;
}

std::string KindOfLink(const links::LinkSteps& plan, const links::Abilities& abilities) {
  using enum links::LinkStep::Kind;
  for (const links::LinkStep& step : plan.steps) {
    if (step.kind == kGrab) return "anchor_graph";
    if (step.kind == kJump) return "jump_and_grab";
    if (step.kind == kCatch) return "climb_down";
    if (step.kind != kBegin) continue;
    const climbing::Action* action = abilities.definitions->FindAction(step.action);
    return action != nullptr && action->kind == climbing::Kind::kVault ? "vault" : "mantle";
  }
  return "jump_down";
}

// Joins the records of neighbouring places that say the same.
std::vector<RefusedRecord> Merged(std::vector<RefusedRecord> records, double reach) {
  const auto key = [](const RefusedRecord& it) {
    return std::tie(it.kind, it.from_region, it.to_region, it.body, it.text);
  };
  PlaceIndex index(reach);
  for (size_t i = 0; i < records.size(); ++i) index.Add(records[i].places[0].from, i);
  std::vector<bool> taken(records.size());
  std::vector<RefusedRecord> merged;
  for (size_t first = 0; first < records.size(); ++first) {
    if (taken[first]) continue;
    taken[first] = true;
    RefusedRecord& run = merged.emplace_back(records[first]);
    for (size_t next = 0; next < run.places.size(); ++next) {
      for (const size_t other : index.Near(run.places[next].from)) {
        if (taken[other] || key(records[other]) != key(run)) continue;
        taken[other] = true;
        run.places.push_back(records[other].places[0]);
      }
    }
  }
  return merged;
}

// Puts first what a designer most likely meant to be crossed: graphs, then near misses between
// large regions. Each cause between two regions is listed once before any is repeated.
void Rank(std::vector<RefusedRecord>& refused) {
  constexpr double kNearMiss = 1;
  const auto order = [](const RefusedRecord& it) {
    // A lower number is a larger region.
    return std::tuple(it.graph.empty(), !it.matters, it.to_region == kNoRegion,
                      it.excess() > kNearMiss, std::max(it.from_region, it.to_region),
                      it.from_region, it.excess());
  };
  std::ranges::stable_sort(refused, {}, order);
  std::set<std::tuple<int, int, std::string, std::string>> listed;
  std::vector<RefusedRecord> repeats;
  std::vector<RefusedRecord> ranked;
  for (RefusedRecord& it : refused) {
    const bool is_new =
        listed.emplace(it.from_region, it.to_region, it.kind, it.reasons[0].code).second;
    (is_new || !it.graph.empty() ? ranked : repeats).push_back(std::move(it));
  }
  std::ranges::move(repeats, std::back_inserter(ranked));
  refused = std::move(ranked);
}

}  // namespace

reports::LinkRecord RecordOfLink(const nav::Link& link, std::span<const links::Abilities> climbers,
                                 links::Graphs graphs) {
  if (links::IsRide(link.ref)) return {.kind = "lift", .cost = link.cost, .course = link.course};
  const links::Abilities& abilities =
      *std::ranges::find(climbers, link.profile, &links::Abilities::profile);
  const links::LinkSteps plan = *links::LinkSteps::Decode(link.recipe);
  reports::LinkRecord record = {
      .kind = KindOfLink(plan, abilities), .cost = link.cost, .course = link.course};
  if (record.kind == "anchor_graph" && graphs[plan.graph])
    record.graph = graphs[plan.graph]->name();
  for (const links::LinkStep& step : plan.steps) {
    if (!step.action.empty() && (record.actions.empty() || record.actions.back() != step.action))
      record.actions.push_back(step.action);
  }
  return record;
}

ProfileSurvey::ProfileSurvey(const Subject& subject)
    : subject_(subject),
      regions_(subject.map(), subject.id()),
      report_(
          {.name = subject.name(), .limits = LimitsText(subject), .regions = regions_.records()}) {
  const nav::NavMap& map = subject.map();
  std::vector<links::Abilities> climbers;
  if (subject.abilities()) climbers.push_back(*subject.abilities());
  std::map<std::pair<int, int>, std::map<std::string, int>> ways;
  for (const auto& [ends, count] : regions_.drops()) ways[ends]["drop"] = count;
  map.grid().all().ForEach([&](nav::Cell cell) {
    for (const nav::SharedLink& link : map.LinksFrom(cell)) {
      if (link->profile != subject.id()) continue;
      reports::LinkRecord& record =
          report_.links.emplace_back(RecordOfLink(*link, climbers, subject.graphs()));
      record.from_region = regions_.Of(link->from);
      record.to_region = regions_.Of(link->to);
      if (record.from_region != record.to_region)
        ++ways[{record.from_region, record.to_region}][record.kind];
    }
  });
  for (auto& [ends, counts] : ways)
    report_.joins.push_back({ends.first, ends.second, std::move(counts)});

  std::vector<RefusedRecord>& refused = report_.refused;
  refused = FindRefusedEdges(subject, regions_);
  std::ranges::move(FindRefusedPassages(subject, regions_, /*walls=*/false),
                    std::back_inserter(refused));
  refused = Merged(std::move(refused), 6 * subject.profile().footprint() + map.grid().cell_size);
  std::ranges::move(FindRefusedAnchors(subject, regions_), std::back_inserter(refused));

  std::map<int, std::vector<bool>> reached;
  for (RefusedRecord& it : refused) {
    it.matters = !it.graph.empty();
    if (it.from_region == kNoRegion || it.to_region == kNoRegion) continue;
    if (!reached.contains(it.from_region))
      reached[it.from_region] = regions_.ReachedFrom(it.from_region);
    it.separates = !reached[it.from_region][it.to_region];
    it.matters = it.separates && report_.regions[std::max(it.from_region, it.to_region) - 1].area >=
                                     kLeastUsefulArea;
  }
  Rank(refused);
}

int ProfileSurvey::RegionAt(const Vec3& feet) const {
  nav::Sweeper sweeper;
  std::optional<nav::Location> entry =
      nav::FindEntry(subject_.map(), subject_.world(), subject_.id(), feet, sweeper);
  if (!entry) entry = nav::FindSafeGround(subject_.map(), subject_.world(), subject_.id(), feet);
  return entry ? regions_.Of(*entry) : kNoRegion;
}

}  // namespace foothold::sim
