#include "sim/python/native/learning/questioner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "foothold/core/check.h"

namespace foothold::python {

Questioner::Questioner(const nav::StrategyContext& context, Questioning questioning)
    : Corridor(context.map),
      features_(std::move(questioning.features)),
      tick_seconds_(context.tick_seconds),
      ticks_between_questions_(
          std::max<Tick>(1, std::llround(questioning.every_seconds / tick_seconds_))),
      way_round_(context.map) {}

void Questioner::OnDropped(nav::AgentId agent) {
  Corridor::OnDropped(agent);
  if (agent < suspicions_.size()) suspicions_[agent].reset();
  std::erase_if(questions_, [agent](const Question& asked) { return asked.agent == agent; });
  // An event at the start of a tick drops a path whose question has been answered.
  answered_ = std::min<uint64_t>(answered_, questions_.size());
}

void Questioner::OnThreat(nav::AgentId agent) {
  if (agent >= suspicions_.size()) suspicions_.resize(agent + 1);
  if (!suspicions_[agent]) suspicions_[agent] = Suspicion{};
}

void Questioner::Judge(const nav::Observation& observation) {
  FOOTHOLD_CHECK(question() == nullptr, "every question is answered before the next tick");
  for (const Question& asked : questions_) Decide(asked.agent, asked.answer);
  questions_.clear();
  answered_ = 0;

  Corridor::Judge(observation);
  // An agent may wait without a decision, for a moving body or by the scenario's response.
  for (const nav::AgentId agent : observation.waiting) {
    OnThreat(agent);
    ++suspicions_[agent]->waited_ticks;
  }
  for (nav::AgentId agent = 0; agent < suspicions_.size(); ++agent) {
    if (suspicions_[agent] && observation.tick >= suspicions_[agent]->sweep_at)
      Investigate(agent, observation);
  }
}

void Questioner::Investigate(nav::AgentId agent, const nav::Observation& observation) {
  const nav::Journey& journey = observation.journeys[agent];
  const nav::Verdict verdict =
      journey.path ? nav::CheckRemainder(map(), *journey.path, journey.progress, path_sweeper_)
                   : nav::Verdict{};
  CountChecks(verdict.cells);
  if (!verdict.hazard) return suspicions_[agent].reset();

  Suspicion& suspicion = *suspicions_[agent];
  suspicion.sweep_at = observation.tick + ticks_between_questions_;
  suspicion.invalid_since = suspicion.invalid_since.value_or(observation.tick);
  const Predicament predicament = {
      .journey = journey,
      .hazard = *verdict.hazard,
      .obstacles = features_.obstacles > 0 ? observation.obstacles : std::span<nav::Obstacle>(),
      .now = observation.tick,
      .tick_seconds = tick_seconds_,
      .speed = map().profile(journey.path->profile()).speed,
      .invalid_ticks = observation.tick - *suspicion.invalid_since,
      .waited_ticks = suspicion.waited_ticks,
      .waiting = std::ranges::binary_search(observation.waiting, agent),
      .way_round = features_.detours ? MeasureWayRound(journey) : std::nullopt};
  // CountChecks() would set these off against the cells that the search swept.
  Count(nav::Operation::kCheck, predicament.obstacles.size());
  questions_.push_back({agent, MeasureFeatures(features_, predicament)});
}

std::optional<double> Questioner::MeasureWayRound(const nav::Journey& journey) {
  nav::OperationCounts account;
  const std::optional<double> length = way_round_.Length(journey, account);
  for (size_t i = 0; i < nav::kOperations; ++i) {
    const auto operation = static_cast<nav::Operation>(i);
    Count(operation, account[operation]);
  }
  return length;
}

void Questioner::Question::Persist(Archive& archive) {
  archive.Field("agent", agent).Field("features", features).Field("answer", answer);
}

void Questioner::Suspicion::Persist(Archive& archive) {
  archive.Field("sweep_at", sweep_at).Field("invalid_since", invalid_since);
  archive.Field("waited_ticks", waited_ticks);
}

void Questioner::PersistOwn(Archive& archive) {
  archive.Field("suspicions", suspicions_).Field("questions", questions_);
  archive.Field("answered", answered_);
}

}  // namespace foothold::python
