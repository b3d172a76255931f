#include "sim/replay/page/model_sampler.h"

#include <algorithm>
#include <string>
#include <tuple>

#include "sim/engine/agents/climber.h"
#include "sim/inspect/drawing.h"
#include "sim/inspect/profile_survey.h"

namespace foothold::sim {

using reports::Model;

ModelSampler::ModelSampler(const Simulation& simulation, std::vector<nav::ProfileId> profiles,
                           const Limits& limits, reports::ReplayData& replay)
    : simulation_(simulation),
      profiles_(std::move(profiles)),
      abilities_(ListAbilities(simulation.scenario(), simulation.world())),
      replay_(replay),
      bodies_(simulation, limits.triangles, replay.model),
      cells_left_(limits.surveyed_cells) {
  for (const std::string& name : simulation.world().profiles().names())
    replay.model.profiles.push_back(ProfileLabel(name));
  simulation.world().map().grid().all().ForEach([&](nav::Cell cell) { FollowLinks(cell, 0); });
  Survey(0);
  // The next tick's changes come after this survey.
  if (!replay.survey_ticks.empty()) replay.survey_ticks[0] = simulation.ticks() - 1;
  bytes_ = 0;
}

void ModelSampler::Sample(Tick now, std::span<const nav::Cell> changed) {
  bodies_.Sample(now, changed);
  for (const nav::Cell cell : changed) FollowLinks(cell, now);
  changed_since_survey_ = changed_since_survey_ || !changed.empty();
  if (!changed_since_survey_ || now < next_survey_) return;
  Survey(now);
  changed_since_survey_ = false;
  next_survey_ = now + interval_;
  interval_ *= 2;
}

size_t ModelSampler::Add(Model::Item item, nav::ProfileId profile, Tick now) {
  constexpr size_t kBytesPerVertex = 8;
  bytes_ += static_cast<int64_t>(item.name.size() + item.text.size() +
                                 kBytesPerVertex * item.geometry.vertices.size());
  item.profile = static_cast<int>(profile);
  item.from = now;
  replay_.model.items.push_back(std::move(item));
  return replay_.model.items.size() - 1;
}

void ModelSampler::FollowLinks(nav::Cell cell, Tick now) {
  const std::span<const nav::SharedLink> present = simulation_.world().map().LinksFrom(cell);
  if (present.empty() && !links_.contains(cell)) return;
  std::vector<std::pair<nav::LinkRef, size_t>>& drawn = links_[cell];
  std::erase_if(drawn, [&](const std::pair<nav::LinkRef, size_t>& link) {
    const bool gone = std::ranges::count(present, link.first, &nav::Link::ref) == 0;
    if (gone) replay_.model.items[link.second].until = now;
    return gone;
  });
  for (const nav::SharedLink& link : present) {
    if (std::ranges::count(profiles_, link->profile) == 0 ||
        std::ranges::count(drawn, link->ref, &std::pair<nav::LinkRef, size_t>::first) > 0)
      continue;
    const reports::LinkRecord record =
        RecordOfLink(*link, abilities_, simulation_.graph_set().graphs());
    drawn.emplace_back(link->ref, Add(DrawLink(record), link->profile, now));
  }
}

void ModelSampler::Survey(Tick now) {
  const auto cells =
      static_cast<int64_t>(simulation_.world().map().grid().size() * profiles_.size());
  if (cells > cells_left_) return;
  cells_left_ -= cells;
  replay_.survey_ticks.push_back(now);
  // An item that is the same as before goes on.
  std::vector<Model::Item>& items = replay_.model.items;
  std::multimap<std::tuple<int, std::string, std::string>, size_t> before;
  for (const size_t index : std::exchange(surveyed_items_, {}))
    before.insert({{items[index].profile, items[index].name, items[index].text}, index});
  for (const nav::ProfileId profile : profiles_) {
    const Subject subject(simulation_, simulation_.world().profiles().names()[profile]);
    for (Model::Item& item : DrawFloorsAndRefusals(ProfileSurvey(subject))) {
      const auto [first, last] = before.equal_range({profile, item.name, item.text});
      const auto same = std::find_if(first, last, [&](const auto& old) {
        return items[old.second].layer == item.layer && items[old.second].geometry == item.geometry;
      });
      surveyed_items_.push_back(same != last ? before.extract(same).mapped()
                                             : Add(std::move(item), profile, now));
    }
  }
  for (const auto& [key, index] : before) items[index].until = now;
}

}  // namespace foothold::sim
