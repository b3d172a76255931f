#include "sim/replay/explain/agent_observer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/engine/agents/climbers.h"

namespace foothold::sim {

using Kind = Happening::Kind;

namespace {

std::optional<std::string> NameOfDecision(nav::Decision decision) {
  constexpr std::array kNames = {"", "recheck", "repair", "replan", "wait", "defer"};
  if (decision == nav::Decision::kFlag) return std::nullopt;
  return kNames.at(static_cast<size_t>(decision));
}

}  // namespace

AgentObserver::AgentObserver(Simulation& simulation, nav::AgentId id)
    : simulation_(simulation),
      oracle_(*simulation.oracle()),
      id_(id),
      judges_(simulation.options().ScoredStrategies()) {
  // The first orders are news. Those that a resumed run was saved with are not.
  if (simulation.ticks() == 0) return;
  goal_generation_ = agent().goal_generation;
  profile_version_ = agent().profile_version;
  arrived_ = agent().arrived;
  waiting_ = navigator().scheduler().waiting(id_);
  fallen_ = agent().link.fallen();
  queued_ticks_ = agent().link.queued_ticks();
  invalid_ = oracle_.hazard(id_).has_value();
  waits_for_hazard_ = agent().path.wait().has_value();
  if (oracle_.episode_since(id_)) OpenEpisode();
}

Happening& AgentObserver::Note(Kind kind) {
  return happenings_.emplace_back(Happening{simulation_.ticks(), kind});
}

void AgentObserver::NoteOrders(Tick now) {
  if (std::exchange(goal_generation_, agent().goal_generation) != goal_generation_ &&
      agent().travelling())
    happenings_.push_back({now, Kind::kNewGoal, agent().goal});
  if (std::exchange(profile_version_, agent().profile_version) != profile_version_)
    happenings_.push_back({now, Kind::kNewProfile});
}

void AgentObserver::NoteRequest(Tick now) {
  if (!std::exchange(waiting_, navigator().scheduler().waiting(id_)) && waiting_)
    happenings_.push_back({now, Kind::kAskedForSearch});
}

void AgentObserver::NoteLinks(Tick now) {
  if (std::exchange(fallen_, agent().link.fallen()) != fallen_)
    happenings_.push_back({now, fallen_ ? Kind::kLinkFailed : Kind::kRecovered});
  if (std::exchange(queued_ticks_, agent().link.queued_ticks()) < queued_ticks_ &&
      queued_ticks_ % navigator().settings().wait_timeout_ticks == 0) {
    happenings_.push_back({now, Kind::kWaitedTooLong});
  }
}

void AgentObserver::NoteWait(Tick now) {
  // A wait is broken off for each search for a way round, and is still the same wait.
  const bool waits = agent().path.wait().has_value();
  if (std::exchange(waits_for_hazard_, waits) == waits) return;
  const std::optional<nav::Path>& path = navigator().roster().journey(id_).path;
  if (waits) happenings_.push_back({now, Kind::kBeganToWait});
  if (!waits && path && path->applied_at() < now) happenings_.push_back({now, Kind::kWentOn});
}

void AgentObserver::NoteHazard() {
  if (std::exchange(invalid_, oracle_.hazard(id_).has_value()) || !invalid_) return;
  Note(Kind::kBecameInvalid).hazard = oracle_.hazard(id_);
  if (oracle_.episode_since(id_)) OpenEpisode();
}

void AgentObserver::OpenEpisode() {
  episodes_.push_back({.since = *oracle_.episode_since(id_), .known_at = oracle_.known_since(id_)});
  JudgeEpisode(/*met=*/false);
}

void AgentObserver::JudgeEpisode(bool met) {
  std::vector<Episode::Judgement>& judgements = episodes_.back().judgements;
  judgements.clear();
  using enum EpisodeOutcome;
  const EpisodeOutcome if_met = episodes_.back().known_at ? kMissed : kSensorMiss;
  for (size_t judge = 0; judge < judges_.size(); ++judge) {
    judgements.push_back({judges_[judge], oracle_.has_flagged(judge, id_) ? kDetected
                                          : met                           ? if_met
                                                                          : kLapsed});
  }
}

void AgentObserver::OnDetected(const nav::Flags& flags) {
  const Tick now = simulation_.ticks();
  attempts_.clear();
  NoteOrders(now);
  NoteRequest(now);
  NoteHazard();
  const PathJudge& believed = oracle_.believed();
  if (simulation_.scenario().spec.has_knowledge() &&
      std::ranges::count(believed.newly_invalid(), id_) > 0)
    Note(Kind::kBecameKnown).hazard = believed.hazard(id_);

  const bool flagged = std::ranges::binary_search(flags.suspect, id_);
  const nav::Decision decision = flags.DecisionFor(id_);
  if (flagged) {
    Note(invalid_ || believed.hazard(id_) ? Kind::kFlagged : Kind::kFalseAlarm).code =
        NameOfDecision(decision);
  }
  if (decision == nav::Decision::kDefer) Note(Kind::kDeferred);
  if (std::ranges::binary_search(flags.improvable, id_)) Note(Kind::kFlaggedImprovable);
  if (oracle_.episode_since(id_)) {
    Episode& episode = episodes_.back();
    const bool is_news =
        episode.since == now || episode.judgements[0].outcome != EpisodeOutcome::kDetected;
    if (is_news && flagged && oracle_.has_flagged(0, id_)) episode.flagged_at = now;
    episode.known_at = oracle_.known_since(id_);
    JudgeEpisode(/*met=*/false);
  }

  const bool revalidates = flagged && decision != nav::Decision::kReplan &&
                           (decision != nav::Decision::kFlag ||
                            navigator().settings().response != nav::Response::kReplan);
  revalidation_ = Revalidation::kNone;
  if (revalidates)
    revalidation_ = agent().path.broken() ? Revalidation::kKnownBroken : Revalidation::kPending;
  if (navigator().rechecks().pending(id_)) revalidation_ = Revalidation::kPending;
}

void AgentObserver::OnResponded() {
  const nav::RecheckQueue& rechecks = navigator().rechecks();
  const auto broken = std::ranges::find(rechecks.broken(), id_, &nav::RecheckQueue::Broken::agent);
  if (broken != rechecks.broken().end()) {
    revalidation_ = Revalidation::kBroken;
    Note(Kind::kFoundBroken).hazard = broken->hazard;
  } else if (revalidation_ == Revalidation::kPending && !rechecks.pending(id_)) {
    revalidation_ = Revalidation::kValid;
    Note(Kind::kRevalidated);
  }
  NoteRequest(simulation_.ticks());
}

void AgentObserver::OnBegun(const nav::Job& job) {
  NoteOrders(simulation_.ticks());
  if (!std::exchange(waiting_, false)) Note(Kind::kAskedForSearch);
  Note(Kind::kSearchBegun).stamp = job.stamp;
}

SearchFate AgentObserver::ReasonToRefuse(const nav::Job& job, nav::JobOutcome outcome) const {
  using enum SearchFate;
  if (job.stamp.goal_generation != agent().goal_generation) return kGoalChanged;
  if (job.stamp.profile_version != agent().profile_version) return kProfileChanged;
  if (!agent().travelling()) return kNoLongerTravelling;
  if (job.stamp.request != agent().searches.latest_request ||
      outcome == nav::JobOutcome::kCancelled)
    return kSuperseded;
  if (outcome == nav::JobOutcome::kFound) return kNoLongerClear;
  return job.kind == nav::Job::Kind::kRepair ? kRepairFailed : kOutOfBudget;
}

void AgentObserver::OnFinished(const nav::Job& job, nav::JobOutcome outcome, int64_t expansions) {
  delivery_ = happenings_.size();
  guard_stops_ = navigator().guard_stops();
  happenings_.push_back({.tick = simulation_.ticks(),
                         .kind = Kind::kSearchEnded,
                         .stamp = job.stamp,
                         .fate = ReasonToRefuse(job, outcome),
                         .expansions = expansions});
}

void AgentObserver::OnDelivered(nav::DeliveryResult delivery) {
  std::optional<SearchFate>& fate = happenings_[delivery_].fate;
  if (delivery == nav::DeliveryResult::kUsed) {
    fate = agent().path.failure() ? SearchFate::kNoPath : SearchFate::kApplied;
  } else if (delivery == nav::DeliveryResult::kNotNeeded) {
    fate = agent().path.waiting() ? SearchFate::kClosedByMotion : SearchFate::kKeptOldPath;
  } else if (navigator().guard_stops() > guard_stops_) {
    fate = SearchFate::kStoppedByGuard;
  }
  NoteRequest(simulation_.ticks());
}

void AgentObserver::OnApplied(const nav::Path& path) {
  if (!happenings_.empty() && happenings_.back().tick == simulation_.ticks() &&
      happenings_.back().kind == Kind::kPathDropped) {
    happenings_.pop_back();
  }
  Happening& applied = Note(Kind::kPathApplied);
  applied.stamp = path.stamp();
  applied.length = path.length();
  NoteHazard();
}

void AgentObserver::OnDropped() {
  // A crowd's agent has left, or has its next goal, by the end of the tick on which it arrives.
  const bool arrives =
      agent().travelling() && navigator().roster().IsAtGoal(id_, simulation_.world().collision());
  Note(arrives ? Kind::kArrived : Kind::kPathDropped);
  arrived_ = arrived_ || arrives;
  invalid_ = false;
}

void AgentObserver::OnStopped() {
  // The oracle hears first, but the episode ends because of the stop.
  const bool ended = !happenings_.empty() && happenings_.back().tick == simulation_.ticks() &&
                     happenings_.back().kind == Kind::kEpisodeEnded;
  happenings_.insert(happenings_.end() - (ended ? 1 : 0), {simulation_.ticks(), Kind::kStopped});
}

void AgentObserver::OnEpisodeEnded(bool met) {
  JudgeEpisode(met);
  episodes_.back().ended_at = simulation_.ticks();
  Note(Kind::kEpisodeEnded).outcome = episodes_.back().judgements[0].outcome;
}

// Capture changes no result of a probe, and no hash. It is switched on for each call, since a
// script may have switched it off.
void AgentObserver::OnCall() {
  climbing::Runtime& runtime = simulation_.climbers().Of(id_)->runtime();
  runtime.SetCapture(true);
  probes_ = runtime.Inspect().counters.probes;
}

void AgentObserver::OnAnswer(const v1::Script::Step* step, std::string_view refusal) {
  climbing::Inspection inspection = simulation_.climbers().Find(id_)->runtime().Inspect();
  ClimbAttempt attempt = {.refusal = std::string(refusal)};
  if (step != nullptr && step->input_case() != v1::Script::Step::INPUT_NOT_SET)
    attempt.step = v1::Script::Step::descriptor()->FindFieldByNumber(step->input_case())->name();
  if (step == nullptr && agent().on_link()) attempt.step = "link";
  if (inspection.counters.probes > probes_) attempt.probe = std::move(inspection.capture);
  // A script's `probe` is never refused itself.
  if (attempt.probe && refusal.empty()) attempt.refusal = attempt.probe->refusal;
  if (!attempt.refusal.empty()) Note(Kind::kClimbRefused).code = attempt.refusal;
  if (attempt.probe || !attempt.refusal.empty()) attempts_.push_back(std::move(attempt));
}

void AgentObserver::OnEvent(const climbing::Event& event) {
  Happening& happening = Note(Kind::kClimbEvent);
  happening.code = NameOf(event.kind());
  happening.action = event.action_id();
}

std::optional<ClimbingView> AgentObserver::Climbing() const {
  const Climber* climber = simulation_.climbers().Find(id_);
  if (climber == nullptr) return std::nullopt;
  const climbing::Inspection inspection = climber->runtime().Inspect();
  return ClimbingView{attempts_, inspection.phase, inspection.action_id,
                      std::string(NameOf(climber->runtime().terminal_code()))};
}

void AgentObserver::OnTickEnded() {
  const Tick now = simulation_.ticks() - 1;
  if (!std::exchange(arrived_, agent().arrived) && arrived_)
    happenings_.push_back({now, Kind::kArrived});
  NoteLinks(now);
  NoteWait(now);
  NoteOrders(now);
  NoteRequest(now);
}

}  // namespace foothold::sim
