#include "sim/replay/page/capture.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "runtime/core/sorting.h"
#include "sim/engine/agents/climbers.h"
#include "sim/engine/contender.h"
#include "sim/replay/explain/explainer.h"
#include "sim/replay/explain/explanation.h"
#include "sim/replay/page/model_sampler.h"
#include "sim/replay/page/samplers.h"
#include "sim/replay/record_stream.h"

namespace foothold::sim {
namespace {

using reports::AgentFrame;
using reports::ReplayData;

Result<std::vector<nav::AgentId>> AgentsToCapture(const Simulation& simulation,
                                                  const CapturePlan& plan) {
  std::vector<nav::AgentId> ids;
  for (const std::string& name : plan.agents) {
    FOOTHOLD_ASSIGN_OR_RETURN(const nav::AgentId id, FindAgent(simulation, name));
    if (std::ranges::count(ids, id) == 0) ids.push_back(id);
  }
  if (plan.agents.empty()) {
    ids.resize(simulation.navigator().roster().size());
    std::iota(ids.begin(), ids.end(), 0);
  }
  ids.resize(std::min<size_t>(ids.size(), plan.limits.agents));
  return ids;
}

uint8_t MarksOf(const Explanation& why, bool scored) {
  uint8_t marks = 0;
  if (why.episode && why.episode->flagged_at == why.tick) marks |= AgentFrame::kDetected;
  if (std::ranges::count(why.happenings, EpisodeOutcome::kMissed, &Happening::outcome) > 0)
    marks |= AgentFrame::kMissed;
  if (scored &&
      std::ranges::count(why.happenings, Happening::Kind::kFalseAlarm, &Happening::kind) > 0)
    marks |= AgentFrame::kFalseAlarm;
  if (why.dependency.scope == nav::Dependency::Scope::kWholeMap)
    marks |= AgentFrame::kDependsOnWholeMap;
  if (why.intent == nav::Intent::kGone) marks |= AgentFrame::kGone;
  return marks;
}

// The moment at which the strategy judged, which is the one that the explanation describes.
AgentFrame FrameOf(const Explanation& why, double radius, bool scored) {
  const auto in_cells = [&](const Vec3& point) {
    return WithZ(why.grid.ToCells(point.xy()), point.z);
  };
  AgentFrame frame = {in_cells(why.position), radius / why.grid.cell_size, MarksOf(why, scored)};
  if (why.hazard_place) frame.hazard = in_cells(*why.hazard_place);
  for (const auto& [min, max] : why.dependency.cells)
    frame.region.push_back({min.x, min.y, max.x - min.x + 1, max.y - min.y + 1});
  if (!why.path) return frame;
  // The end of a link that it is crossing is still ahead of its body.
  const bool has_link_ahead = why.on_link && why.path->progress < why.path->length;
  const size_t next = why.path->legs_behind + (has_link_ahead ? 0 : 1);
  for (const nav::Waypoint& stop : std::span(why.path->waypoints).subspan(next))
    frame.ahead.push_back({in_cells(stop.position), nav::IsOnFoot(stop.travel)});
  if (why.on_link) frame.ahead.front().walked_to = false;
  return frame;
}

// What an explanation takes to make and to hold.
int64_t CellsIn(const Explanation& why) {
  size_t cells = why.dependency.cells.size() + (why.path ? why.path->waypoints.size() : 0);
  for (const MapChange& change : why.changes) cells += change.cells.size();
  return static_cast<int64_t>(cells);
}

class ReplayCapture {
 public:
  ReplayCapture(const RunToCapture& run, Simulation& watched, Simulation& twin,
                std::vector<nav::AgentId> agents)
      : watched_(watched),
        twin_(twin),
        agents_(std::move(agents)),
        explainer_(watched, agents_),
        replay_({.scenario = run.scenario.spec.name(),
                 .strategy = run.options.strategy,
                 .flags_when = StrategyOf(run.options.strategy).flags_when,
                 .seed = run.options.seed,
                 .tick_rate_hz = static_cast<double>(run.scenario.spec.tick_rate_hz()),
                 .warmup_ticks = run.scenario.spec.warmup_ticks()}) {
    replay_.map.y_up = IsDrawnYUp(run.scenario);
    // The observers switch capture on only at a call, and a resumed run may begin in mid-action.
    watched.climbers().CaptureAll();
  }

  // Runs a tick before the replay.
  void Skip() {
    Step();
    twin_.Step();
  }

  void SetUp(const CaptureLimits& limits) {
    map_sampler_.emplace(watched_.world(), replay_.map);
    std::vector<nav::Cell> misbelieved;
    watched_.world().believed_map().ListCellsThatDiffer(watched_.world().map(), misbelieved);
    map_sampler_->SampleBelief(watched_.ticks(), misbelieved);
    const nav::Roster& roster = watched_.navigator().roster();
    std::vector<nav::ProfileId> profiles;
    for (const nav::AgentId id : agents_) {
      profiles.push_back(roster[id].profile);
      replay_.agents.push_back({watched_.scenario_agents().NameOf(id),
                                static_cast<int>(profiles.back()), roster.profile(id).body.height});
      const Climber* climber = watched_.climbers().Find(id);
      climb_samplers_.emplace_back(climber ? climber->runtime().Inspect().counters.probes : 0);
    }
    SortAndDeduplicate(profiles);
    model_sampler_.emplace(watched_, std::move(profiles),
                           ModelSampler::Limits{limits.triangles, limits.surveyed_cells}, replay_);
    replay_.needs_3d =
        model_sampler_->bodies().has_meshes() || !watched_.graph_set().graphs().empty();
  }

  int64_t bodies_left_out() const { return model_sampler_->bodies().bodies_left_out(); }

  Status Sample() {
    const Tick now = watched_.ticks();
    const DetectionScore before = watched_.oracle()->score(0);
    explainer_.ExplainNextTick(twin_.world());
    Skip();
    if (watched_.hash() != twin_.hash() || watched_.ticks() != twin_.ticks())
      return Error{kDiverged, "",
                   std::format("observing the run changed its state at tick {}", now)};
    if (watched_.failure()) return {};

    const DetectionScore& after = watched_.oracle()->score(0);
    replay_.scores.push_back({after.detected - before.detected, after.missed - before.missed,
                              after.false_alarms - before.false_alarms});
    map_sampler_->Sample(now, explainer_.changed_cells());
    for (const std::span<const nav::Cell> cells :
         {explainer_.changed_cells(), explainer_.believed_cells()})
      map_sampler_->SampleBelief(now, cells);
    model_sampler_->Sample(now, explainer_.changed_cells());
    for (size_t i = 0; i < agents_.size(); ++i) SampleAgent(i);
    TakeExplanations();
    return {};
  }

  bool IsFull(const CaptureLimits& limits) const {
    constexpr int64_t kCellsPerAgentTick = 250;
    constexpr size_t kBytesPerChange = 8;
    size_t bytes = replay_.patterns.stream().bytes().size() +
                   kBytesPerChange * (replay_.map.changes.size() + replay_.map.beliefs.size());
    for (const reports::AgentReplay& agent : replay_.agents)
      bytes += agent.frames.stream().bytes().size() + agent.explanations.stream().bytes().size();
    const Tick ticks = std::ssize(replay_.scores);
    return ticks >= limits.ticks || ticks * std::ssize(agents_) >= limits.agent_ticks ||
           climb_bytes_ + model_sampler_->bytes() + static_cast<int64_t>(bytes) >= limits.bytes ||
           cells_ >= kCellsPerAgentTick * limits.agent_ticks;
  }

  // Runs on until the explanations are complete, but for no more than `most_ticks`.
  ReplayData Finish(Tick most_ticks) {
    replay_.ending = watched_.failure()    ? ReplayData::Ending::kRunFailed
                     : watched_.finished() ? ReplayData::Ending::kRunEnded
                                           : ReplayData::Ending::kRunGoesOn;
    TakeExplanations();
    for (Tick tick = 0; tick < most_ticks && explainer_.holds_any(); ++tick) {
      Step();
      TakeExplanations();
    }
    return std::move(replay_);
  }

 private:
  void Step() {
    watched_.Step();
    if (!watched_.failure()) explainer_.OnTickEnded();
  }

  void SampleAgent(size_t index) {
    const nav::AgentId id = agents_[index];
    const Explanation& why = explainer_.latest(id);
    reports::AgentReplay& agent = replay_.agents[index];
    const double radius = watched_.navigator().roster().profile(id).body.radius;
    agent.frames.Add(FrameOf(why, radius, why.tick >= replay_.warmup_ticks));
    cells_ += CellsIn(why);
    if (const Climber* climber = watched_.climbers().Find(id)) {
      climb_bytes_ +=
          climb_samplers_[index].Sample(climber->runtime(), watched_.navigator().roster()[id].body,
                                        watched_.world().collision(), why, agent.climbs);
    }
  }

  void TakeExplanations() {
    const bool over = watched_.finished();
    for (size_t i = 0; i < agents_.size(); ++i) {
      while (const std::optional<Explanation> why = explainer_.Take(agents_[i], over))
        replay_.agents[i].explanations.Add(ExplanationText(*why), replay_.patterns);
    }
  }

  Simulation& watched_;
  Simulation& twin_;  // While the other runs a tick, it has the world as that was before.
  std::vector<nav::AgentId> agents_;
  Explainer explainer_;
  ReplayData replay_;
  std::optional<MapSampler> map_sampler_;
  std::optional<ModelSampler> model_sampler_;
  std::vector<ClimbSampler> climb_samplers_;
  int64_t climb_bytes_ = 0;
  int64_t cells_ = 0;
};

}  // namespace

Result<ReplayData> CaptureReplay(const RunToCapture& run, const CapturePlan& plan,
                                 std::vector<std::string>& notes, const Progress& progress) {
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> watched, run.start());
  FOOTHOLD_RETURN_IF_ERROR(RequireOracle(*watched));
  FOOTHOLD_ASSIGN_OR_RETURN(std::vector<nav::AgentId> agents, AgentsToCapture(*watched, plan));
  FOOTHOLD_ASSIGN_OR_RETURN(const std::unique_ptr<Simulation> twin, run.start());
  const Tick end = std::min<Tick>(plan.last_tick + 1, run.scenario.spec.max_ticks());
  const auto goes_on = [&](Tick until) {
    if (progress) progress(watched->ticks(), end);
    return !watched->finished() && watched->ticks() < until;
  };

  ReplayCapture capture(run, *watched, *twin, std::move(agents));
  while (goes_on(plan.first_tick)) capture.Skip();
  capture.SetUp(plan.limits);
  while (goes_on(end) && !capture.IsFull(plan.limits)) FOOTHOLD_RETURN_IF_ERROR(capture.Sample());
  if (watched->failure()) {
    notes.push_back(std::format("The run with {} failed at tick {}: {}.", run.options.strategy,
                                watched->ticks(), *watched->failure()));
  }
  ReplayData replay = capture.Finish(plan.limits.ticks);

  if (const size_t all = watched->navigator().roster().size(); replay.agents.size() < all) {
    notes.push_back(
        std::format("The page shows {} of the {} agents, and its timeline counts them all. "
                    "'foothold replay --html --agent NAME' chooses whom it shows.",
                    replay.agents.size(), all));
  }
  if (capture.bodies_left_out() > 0) {
    notes.push_back(std::format("The 3D view has at most {} triangles, and leaves out some bodies.",
                                plan.limits.triangles));
  }
  if (replay.map.block_side > 1) {
    notes.push_back(std::format("The map is drawn from one cell in each square of {0} by {0}.",
                                replay.map.block_side));
  }
  return replay;
}

}  // namespace foothold::sim
