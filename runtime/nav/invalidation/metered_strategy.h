// Wraps a strategy, and charges it for the sweeps that it makes during each call.
#ifndef FOOTHOLD_RUNTIME_NAV_INVALIDATION_METERED_STRATEGY_H_
#define FOOTHOLD_RUNTIME_NAV_INVALIDATION_METERED_STRATEGY_H_

#include <memory>
#include <span>
#include <utility>

#include "foothold/core/archive.h"
#include "foothold/nav/strategy.h"

namespace foothold::nav {

// Is told when each call into a strategy begins and ends, so that a host with a clock can time it.
class StrategyCallObserver {
 public:
  virtual ~StrategyCallObserver() = default;

  virtual void OnCall() = 0;
  // Not called if the strategy throws.
  virtual void OnReturn() = 0;
};

class MeteredStrategy : public PathObserver {
 public:
  // `map` is the map that the strategy reads, and must outlive the strategy.
  MeteredStrategy(const NavMap& map, std::unique_ptr<Strategy> strategy)
      : map_(map), strategy_(std::move(strategy)) {}

  // Sets the only observer, which must outlive the last call into the strategy.
  void Watch(StrategyCallObserver& observer) { observer_ = &observer; }

  // The flags are valid until the next call of Detect().
  const Flags& Detect(const Observation& observation) {
    const Flags* flags = nullptr;
    Meter([&] { flags = &strategy_->Detect(observation); });
    return *flags;
  }
  void OnApplied(AgentId agent, const Path& path) override {
    Meter([&] { strategy_->OnApplied(agent, path); });
  }
  void OnDropped(AgentId agent) override {
    Meter([&] { strategy_->OnDropped(agent); });
  }
  void OnStopped(AgentId agent) override {
    Meter([&] { strategy_->OnStopped(agent); });
  }

  const Strategy& strategy() const { return *strategy_; }
  void Persist(Archive& archive, std::span<const Journey> journeys) {
    strategy_->Persist(archive, journeys);
  }

 private:
  template <typename Call>
  void Meter(const Call& call) {
    OperationCounts swept;
    const NavMap::ChargeScope scope(map_, swept);
    if (observer_ != nullptr) observer_->OnCall();
    call();
    if (observer_ != nullptr) observer_->OnReturn();
    strategy_->Settle(swept);
  }

  const NavMap& map_;
  std::unique_ptr<Strategy> strategy_;
  StrategyCallObserver* observer_ = nullptr;
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_INVALIDATION_METERED_STRATEGY_H_
