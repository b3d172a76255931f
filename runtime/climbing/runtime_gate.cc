#include "runtime/climbing/runtime_gate.h"

#include <algorithm>

#include "foothold/climbing/refusals.h"

namespace foothold::climbing {

bool Runtime::StartGate::Offers(const Action& action) const {
  return (!from_input_ || runtime_.FindPress(action.required_command, context_.tick)) &&
         (!branch_ || Contains(action.combo_tags, *branch_));
}

// A combo goes on in a branch window, and for as long after its action as a press is buffered.
bool Runtime::StartGate::ContinuesCombo(const Action& action) const {
  if (branch_) return true;
  const Profile& profile = *runtime_.profile_;
  const std::optional<Tick> completed_at = runtime_.own_.completed_at;
  if (!completed_at || context_.tick > *completed_at + profile.input_buffer_ticks ||
      !runtime_.activity_.previous_action)
    return false;
  const Action* previous = profile.FindAction(runtime_.activity_.previous_action->id);
  return previous != nullptr &&
         std::ranges::any_of(previous->combo_tags, [&](const std::string& tag) {
           return Contains(action.combo_tags, tag);
         });
}

CompactSpan Runtime::StartGate::CompactSpanOf(const Action& action) const {
  CompactSpan span = Gate::CompactSpanOf(action);
  if (runtime_.own_.compact) span.start = 0;
  if (const std::shared_ptr<const Clip> clip = ClipOf(action)) {
    span.start = std::min(span.start, clip->TimeOf(notifies::kCompact));
    if (action.kind != Kind::kSlide) span.end = clip->TimeOf(notifies::kLand, span.start);
  }
  return span;
}

std::shared_ptr<const Clip> Runtime::StartGate::ClipOf(const Action& action) const {
  for (const std::shared_ptr<const Clip>& clip : runtime_.own_.clips) {
    if (clip->action_id == action.id && CheckClip(*clip, action).ok()) return clip;
  }
  return nullptr;
}

StaminaProvider* Runtime::StartGate::stamina() const {
  return runtime_.profile_->stamina_policy == StaminaPolicy::kOff ? nullptr : context_.stamina;
}

Answer Runtime::StartGate::ApproveStamina(const Action& action) const {
  const Profile& profile = *runtime_.profile_;
  if (stamina() == nullptr)
    return profile.stamina_policy == StaminaPolicy::kRequireProvider ? refusals::kNoStaminaProvider
                                                                     : Answer{};
  if (!profile.stamina_adapter.empty() && stamina()->id() != profile.stamina_adapter)
    return refusals::kWrongStaminaProvider;
  return stamina()->CanAfford(action.stamina_cost) ? Answer{} : refusals::kTooTired;
}

Answer Runtime::StartGate::Approve(const Action& action) const {
  if (!action.required_notifies.empty() && !ClipOf(action)) return refusals::kNotifyMissing;
  for (const std::string& tag : action.required_condition_tags) {
    if (context_.conditions == nullptr) return refusals::kNoConditionProvider;
    if (!context_.conditions->Approves(tag)) return refusals::kConditionRefused;
  }
  return ApproveStamina(action);
}

Answer Runtime::Permits(const Context& context, const Action& action) const {
  return StartGate(*this, context).Approve(action);
}

}  // namespace foothold::climbing
