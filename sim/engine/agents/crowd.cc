#include "sim/engine/agents/crowd.h"

#include <algorithm>
#include <format>
#include <utility>

#include "runtime/core/random.h"
#include "runtime/nav/search/lattice.h"
#include "sim/engine/agents/crowd_region.h"
#include "sim/engine/world/used_floors.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

// A small crowd under steady load still has this many places to go to.
constexpr size_t kLeastPlaces = 32;

// Draws one crowd.
class CrowdSampler {
 public:
  CrowdSampler(const v1::Scenario& spec, const v1::Crowd& crowd, const World& world,
               std::vector<uint32_t> region, RandomStream random, TakenPlaces& taken)
      : map_(world.first_task_map()),
        crowd_{crowd.on_arrival(), world.profiles().IdOf(crowd.profile())},
        solid_(!spec.navigation().ghost_agents()),
        lattice_(map_, crowd_.profile, sweeper_),
        region_(std::move(region)),
        random_(random),
        taken_(taken) {}

  // Each gives a smaller crowd if `count` do not fit.
  Crowd FromQueries(std::vector<scenarios::Query> queries, size_t count);
  Crowd Anywhere(size_t count);

 private:
  Capsule BodyAt(uint32_t id) const {
    const nav::Profile& profile = map_.profile(crowd_.profile);
    return {map_.StandingPoint(crowd_.profile, lattice_.At(id)), profile.footprint(),
            profile.body.height + 2 * profile.body.skin};
  }
  bool CanStartAt(uint32_t id) const { return !solid_ || taken_.starts.IsFree(BodyAt(id)); }
  bool stays() const { return solid_ && crowd_.on_arrival == v1::Crowd::STAY; }
  bool CanEndAt(uint32_t id) const { return !stays() || taken_.goals.IsFree(BodyAt(id)); }
  void Add(uint32_t start, uint32_t goal);
  Crowd Finish();

  const nav::NavMap& map_;
  Crowd crowd_;
  bool solid_;
  nav::Sweeper sweeper_;
  nav::Lattice lattice_;
  std::vector<uint32_t> region_;
  RandomStream random_;
  TakenPlaces& taken_;
  std::vector<Vec3> goals_;
};

void CrowdSampler::Add(uint32_t start, uint32_t goal) {
  if (solid_) taken_.starts.Take(BodyAt(start));
  if (stays()) taken_.goals.Take(BodyAt(goal));
  crowd_.places.push_back(BodyAt(start).feet);
  goals_.push_back(BodyAt(goal).feet);
}

Crowd CrowdSampler::Finish() {
  for (const Vec3& goal : goals_) {
    crowd_.first_goal.push_back(crowd_.places.size());
    crowd_.places.push_back(goal);
  }
  return std::move(crowd_);
}

Crowd CrowdSampler::FromQueries(std::vector<scenarios::Query> queries, size_t count) {
  random_.Shuffle(queries);
  for (const scenarios::Query& query : queries) {
    if (goals_.size() == count) break;
    const uint32_t start = lattice_.Id({{query.start.column, query.start.row}, 0});
    const uint32_t goal = lattice_.Id({{query.goal.column, query.goal.row}, 0});
    const bool joined =
        std::ranges::binary_search(region_, start) && std::ranges::binary_search(region_, goal);
    if (joined && start != goal && CanStartAt(start) && CanEndAt(goal)) Add(start, goal);
  }
  return Finish();
}

Crowd CrowdSampler::Anywhere(size_t count) {
  random_.Shuffle(region_);
  std::vector<uint32_t> ends = region_;
  random_.Shuffle(ends);
  auto start = region_.begin();
  auto end = ends.begin();
  for (; goals_.size() < count && start != region_.end() && region_.size() > 1; ++start) {
    if (!CanStartAt(*start)) continue;
    while (end != ends.end() && !CanEndAt(*end)) ++end;
    if (end == ends.end()) break;
    // The last end may be this start's own. Any other will then do, unless agents stay.
    if (*end == *start && (end + 1 != ends.end() || !stays()))
      std::iter_swap(end, end + 1 != ends.end() ? end + 1 : ends.begin());
    if (*end != *start && CanEndAt(*end)) Add(*start, *end++);
  }
  if (crowd_.on_arrival != v1::Crowd::NEW_GOAL || goals_.empty()) return Finish();

  // Under steady load the starts are the goals too, so that churn has few places to spare.
  for (; crowd_.places.size() < kLeastPlaces && start != region_.end(); ++start)
    crowd_.places.push_back(BodyAt(*start).feet);
  if (crowd_.places.size() == 1) crowd_.places.push_back(goals_.front());
  for (size_t member = 0; member < goals_.size(); ++member) {
    crowd_.first_goal.push_back((member + 1 + random_.Below(crowd_.places.size() - 1)) %
                                crowd_.places.size());
  }
  return std::move(crowd_);
}

}  // namespace

bool OccupiedSpace::IsFree(const Capsule& body) const {
  const nav::Cell middle = buckets_.CellAt(body.feet.xy());
  bool free = true;
  nav::CellRect{middle, middle}.Grown(1).ForEach([&](nav::Cell cell) {
    const auto bucket = taken_.find(cell);
    if (bucket == taken_.end()) return;
    for (const Capsule& other : bucket->second)
      free = free && OverlapDepth(body, other) <= ContactAudit::kTolerance;
  });
  return free;
}

size_t Crowd::NextGoal(uint64_t seed, uint64_t agent, uint64_t trips, size_t at) const {
  size_t next = (at + 1 + RandomStream(seed, "next goal", agent, trips).Below(places.size() - 1)) %
                places.size();
  // A file of queries may name one cell several times.
  while (places[next] == places[at]) next = (next + 1) % places.size();
  return next;
}

Result<size_t> SizeOfCrowd(const scenarios::Scenario& scenario, int index, const World& world) {
  const v1::Crowd& spec = scenario.spec.crowds(index);
  if (spec.agents_per_100_m2() == 0) return size_t{spec.count()};
  FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<uint32_t> region,
                            CrowdRegion(scenario, index, world));
  const double area = UsedFloors(world, world.profiles().IdOf(spec.profile()), region).Area();
  return static_cast<size_t>(std::max(1, nav::Floor(spec.agents_per_100_m2() * area / 100 + 0.5)));
}

Result<Crowd> DrawCrowd(const scenarios::Scenario& scenario, int index, const World& world,
                        uint64_t seed, TakenPlaces& taken) {
  const v1::Crowd& spec = scenario.spec.crowds(index);
  const bool by_area = spec.agents_per_100_m2() > 0;
  FOOTHOLD_ASSIGN_OR_RETURN(const size_t count, SizeOfCrowd(scenario, index, world));
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<uint32_t> region, CrowdRegion(scenario, index, world));
  CrowdSampler sampler(scenario.spec, spec, world, std::move(region),
                       RandomStream(seed, "crowd", index), taken);
  Crowd crowd = spec.scen_file().empty()
                    ? sampler.Anywhere(count)
                    : sampler.FromQueries(scenario.crowd_queries[index], count);
  if (crowd.size() == count) return crowd;
  const std::optional<Error> confinement = ConfinementOf(scenario, index, world);
  return BindingError(
      scenario, std::format("crowds[{}].{}", index, by_area ? "agents_per_100_m2" : "count"),
      std::format(
          "{} agents do not fit: with seed {}, {} room for {}{}", count, seed,
          spec.scen_file().empty() ? "the connected floor has" : "the file's usable queries have",
          crowd.size(), confinement ? "; " + confinement->message : ""));
}

}  // namespace foothold::sim
