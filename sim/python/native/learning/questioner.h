#ifndef FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_QUESTIONER_H_
#define FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_QUESTIONER_H_

#include <optional>
#include <vector>

#include "foothold/nav/registry.h"
#include "runtime/nav/invalidation/corridor.h"
#include "sim/python/native/learning/features.h"
#include "sim/python/native/learning/way_round.h"

namespace foothold::python {

struct Questioning {
  double every_seconds = 0;  // For a path that stays invalid. At least one tick is used.
  FeatureChoice features;
};

// A strategy that finds invalid paths as `corridor` does, and leaves the decisions to its owner. It
// is given only what a plugin is, so its questions can show nothing else.
//
// A tick cannot be paused, so questions are answered between ticks, and act on the next one.
class Questioner : public nav::Corridor {
 public:
  struct Question {
    nav::AgentId agent = 0;
    std::vector<double> features;
    nav::Decision answer = nav::Decision::kDefer;

    void Persist(Archive& archive);
  };

  Questioner(const nav::StrategyContext& context, Questioning questioning);

  // The last tick's first unanswered question, in order of agent, or null. Answer all of them
  // before the next tick.
  const Question* question() const {
    return answered_ < questions_.size() ? &questions_[answered_] : nullptr;
  }
  // Requires a question.
  void Answer(nav::Decision decision) { questions_[answered_++].answer = decision; }

  void OnDropped(nav::AgentId agent) override;
  // The notice of the change may have been lost.
  void OnStopped(nav::AgentId agent) override { OnThreat(agent); }

 private:
  // A path that may be invalid.
  struct Suspicion {
    Tick sweep_at = 0;
    std::optional<Tick> invalid_since;
    Tick waited_ticks = 0;

    void Persist(Archive& archive);
  };

  void Judge(const nav::Observation& observation) override;
  void OnThreat(nav::AgentId agent) override;
  void PersistOwn(Archive& archive) override;
  // Sweeps a suspect path, and asks about it or else clears it.
  void Investigate(nav::AgentId agent, const nav::Observation& observation);
  std::optional<double> MeasureWayRound(const nav::Journey& journey);

  const FeatureChoice features_;
  const double tick_seconds_;
  const Tick ticks_between_questions_;
  nav::Sweeper path_sweeper_;
  WayRound way_round_;
  std::vector<std::optional<Suspicion>> suspicions_;  // By agent.
  std::vector<Question> questions_;
  uint64_t answered_ = 0;
};

}  // namespace foothold::python

#endif  // FOOTHOLD_SIM_PYTHON_NATIVE_LEARNING_QUESTIONER_H_
