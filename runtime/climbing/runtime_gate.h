#ifndef FOOTHOLD_RUNTIME_CLIMBING_RUNTIME_GATE_H_
#define FOOTHOLD_RUNTIME_CLIMBING_RUNTIME_GATE_H_

#include <memory>
#include <optional>
#include <string_view>

#include "foothold/climbing/runtime.h"
#include "runtime/climbing/probing/probe.h"

namespace foothold::climbing {

// Decides, from the runtime's state and the game's providers, whether an action may begin now.
class Runtime::StartGate final : public Gate {
 public:
  // With a `branch`, only actions that have that combo tag are offered.
  StartGate(const Runtime& runtime, const Context& context, bool from_input = false,
            std::optional<std::string_view> branch = std::nullopt)
      : runtime_(runtime), context_(context), from_input_(from_input), branch_(branch) {}

  bool Offers(const Action& action) const override;
  bool ContinuesCombo(const Action& action) const override;
  CompactSpan CompactSpanOf(const Action& action) const override;
  Answer Approve(const Action& action) const override;

  // The action's validated clip, or null if none suits its current definition.
  std::shared_ptr<const Clip> ClipOf(const Action& action) const;
  // The game's provider, or null if the profile's stamina policy is off.
  StaminaProvider* stamina() const;

 private:
  Answer ApproveStamina(const Action& action) const;

  const Runtime& runtime_;
  const Context& context_;
  bool from_input_;
  std::optional<std::string_view> branch_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_RUNTIME_GATE_H_
