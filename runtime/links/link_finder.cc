#include "runtime/links/link_finder.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/core/sorting.h"
#include "runtime/links/graph_links.h"
#include "runtime/links/link_source.h"

namespace foothold::links {
namespace {

uint64_t StateOfGraph(const CollisionWorld& world, const climbing::AnchorGraph* graph) {
  const std::optional<BodyState> body =
      graph != nullptr && !graph->stale() ? world.StateOf(graph->body()) : std::nullopt;
  if (!body) return 0;
  const Quat& turn = body->pose.rotation;
  return Hasher()
      .Add(graph->generation(), graph->body().slot, graph->body().generation, body->pose.position,
           turn.w, turn.x, turn.y, turn.z)
      .value();
}

bool Reaches(const Aabb& box, const Rect& area) {
  return box.min.x <= area.max.x && area.min.x <= box.max.x && box.min.y <= area.max.y &&
         area.min.y <= box.max.y;
}

}  // namespace

void LinkFinder::SetAbilities(Abilities abilities) {
  FOOTHOLD_CHECK(abilities.profile < editor_.map().profiles().size() && abilities.cost_factor > 0,
                 "abilities have an existing profile and a positive cost_factor");
  const auto known = std::ranges::find(climbers_, abilities.profile, [](const Climber& climber) {
    return climber.abilities.profile;
  });
  if (known == climbers_.end()) return climbers_.push_back({std::move(abilities)});
  known->abilities = std::move(abilities);
  ++known->generation;
  known->surveyed = false;
}

void LinkFinder::Update(Graphs graphs) {
  if (climbers_.empty()) return;
  editor_.Settle();
  const LinkValidator::Environment environment = {world_, editor_.map(), graphs, tick_seconds_};
  for (Climber& climber : climbers_) {
    LinkValidator validator(environment, climber.abilities, climber.generation);
    UpdateEdges(validator, climber);
    climber.graphs.resize(graphs.size());
    for (size_t index = 0; index < graphs.size(); ++index) {
      Survey& survey = climber.graphs[index];
      const auto is_near = [&](const Aabb& box) { return Reaches(box, survey.area); };
      if (!climber.surveyed || survey.needs_retry ||
          survey.state != StateOfGraph(world_, graphs[index].get()) ||
          std::ranges::any_of(world_.changes(), is_near))
        UpdateGraph(validator, index, survey);
    }
    climber.surveyed = true;
    checks_ += validator.checks();
  }
}

LinkFinder::Findings LinkFinder::findings() const {
  Findings findings;
  findings.climbers_ = climbers_;
  findings.checks_ = checks_;
  return findings;
}

void LinkFinder::Adopt(const Findings& findings) {
  FOOTHOLD_CHECK(findings.climbers_.size() == climbers_.size(),
                 "findings are of the same climbers");
  for (size_t i = 0; i < climbers_.size(); ++i) {
    Abilities own = std::move(climbers_[i].abilities);
    climbers_[i] = findings.climbers_[i];
    climbers_[i].abilities = std::move(own);
  }
  checks_ = findings.checks_;
}

void LinkFinder::UpdateEdges(LinkValidator& validator, Climber& climber) {
  const nav::NavMap& map = editor_.map();
  EdgeLinks edges(validator);
  std::vector<EdgeTile> tiles = std::exchange(climber.tiles_to_retry, {});
  if (!climber.surveyed)
    edges.ListTiles(map.grid().Area(map.grid().all()), /*slanted=*/false, tiles);
  std::vector<EdgeTile>& slanted = climber.slanted_tiles;
  std::vector<EdgeTile> aside;
  for (const Aabb& box : world_.changes()) {
    edges.ListTiles({box.min.xy(), box.max.xy()}, /*slanted=*/false, tiles);
    if (!slanted.empty()) edges.ListTiles({box.min.xy(), box.max.xy()}, /*slanted=*/true, aside);
  }
  std::ranges::copy_if(aside, std::back_inserter(tiles), [&](const EdgeTile& tile) {
    return std::ranges::binary_search(slanted, tile);
  });
  SortAndDeduplicate(tiles);

  for (const EdgeTile& tile : tiles) {
    const auto source = static_cast<uint64_t>(tile.direction);
    std::vector<nav::SharedLink> old;
    edges.CellsOf(tile).ForEach([&](nav::Cell cell) {
      for (const nav::SharedLink& link : map.LinksFrom(cell)) {
        if (link->profile == climber.abilities.profile && (link->ref.id & kSourceBits) == source)
          old.push_back(link);
      }
    });
    const int64_t failures = validator.moving_body_failures();
    EdgeLinks::Found found = edges.Find(tile);
    const size_t fresh = found.links.size();
    const bool keeps_old = Replace(validator, old, std::move(found.links), source).size() > fresh;
    const auto place = std::ranges::lower_bound(slanted, tile);
    const bool listed = place != slanted.end() && *place == tile;
    if (found.slanted && !listed) slanted.insert(place, tile);
    if (listed && !found.slanted && !keeps_old) slanted.erase(place);
    if (validator.moving_body_failures() != failures) climber.tiles_to_retry.push_back(tile);
  }
}

void LinkFinder::UpdateGraph(LinkValidator& validator, size_t index, Survey& survey) {
  std::vector<nav::SharedLink> old;
  for (const Listed& listed : survey.links) {
    for (const nav::SharedLink& link : editor_.map().LinksFrom(listed.from)) {
      if (link->ref.id == listed.id) old.push_back(link);
    }
  }
  const int64_t failures = validator.moving_body_failures();
  survey = {.state = StateOfGraph(world_, validator.environment().graphs[index].get())};
  survey.area = AreaOfGraph(validator, index).value_or(survey.area);
  survey.links = Replace(validator, old, FindGraphLinks(validator, index), kFromGraph);
  survey.needs_retry = validator.moving_body_failures() != failures;
}

std::vector<LinkFinder::Listed> LinkFinder::Replace(LinkValidator& validator,
                                                    const std::vector<nav::SharedLink>& old,
                                                    std::vector<nav::Link> found, uint64_t source) {
  for (nav::Link& link : found) link.ref.id = (link.ref.id & ~kSourceBits) | source;
  // Keep an old link that still works, even if another is now preferred. A path may be using it.
  for (const nav::SharedLink& link : old) {
    if (std::ranges::any_of(found,
                            [&](const nav::Link& other) { return other.ref.id == link->ref.id; }))
      continue;
    if (std::optional<nav::Link> again = validator.Repeat(*link)) {
      found.emplace_back(*std::move(again)).ref.id = link->ref.id;
    } else {
      editor_.RemoveLink(link->from.cell, link->ref.id);
    }
  }
  std::vector<Listed> listed;
  for (nav::Link& link : found) {
    listed.push_back({link.from.cell, link.ref.id});
    editor_.SetLink(std::move(link));
  }
  return listed;
}

void LinkFinder::Survey::Persist(Archive& archive) {
  archive.Unbounded("state", state).Field("needs_retry", needs_retry).Unhashed("links", links);
  archive.Field("min", area.min).Field("max", area.max);
}

void LinkFinder::Climber::Persist(Archive& archive) {
  archive.Field("generation", generation)
      .Field("surveyed", surveyed)
      .Field("tiles_to_retry", tiles_to_retry)
      .Unhashed("slanted_tiles", slanted_tiles)
      .Field("graphs", graphs);
  if (archive.restoring())
    archive.Require(std::ranges::is_sorted(slanted_tiles),
                    "a link finder's tiles are out of order");
}

void LinkFinder::Persist(Archive& archive) {
  archive.Each("climbers", climbers_).Unhashed("checks", checks_);
}

}  // namespace foothold::links
