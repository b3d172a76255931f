#include "runtime/nav/invalidation/metered_strategy.h"

namespace foothold::nav {

template <typename Call>
void MeteredStrategy::Meter(const Call& call) {
  OperationCounts swept;
  const NavMap::ChargeScope scope(map_, swept);
  if (observer_ != nullptr) observer_->OnCall();
  call();
  if (observer_ != nullptr) observer_->OnReturn();
  strategy_->Settle(swept);
}

const Flags& MeteredStrategy::Detect(const Observation& observation) {
  const Flags* flags = nullptr;
  Meter([&] { flags = &strategy_->Detect(observation); });
  return *flags;
}

void MeteredStrategy::OnApplied(AgentId agent, const Path& path) {
  Meter([&] { strategy_->OnApplied(agent, path); });
}

void MeteredStrategy::OnDropped(AgentId agent) {
  Meter([&] { strategy_->OnDropped(agent); });
}

void MeteredStrategy::OnStopped(AgentId agent) {
  Meter([&] { strategy_->OnStopped(agent); });
}

}  // namespace foothold::nav
