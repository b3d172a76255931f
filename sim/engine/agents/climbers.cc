#include "sim/engine/agents/climbers.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/climbing/codec/state_documents.h"
#include "foothold/climbing/refusals.h"
#include "runtime/core/random.h"
#include "scenarios/loading/climbing_inputs.h"

namespace foothold::sim {
namespace {

using climbing::Answer;
using ScriptStep = v1::Script::Step;

constexpr std::string_view kDoesNotClimb = "climbing.profile.missing";

std::string CodeOf(const Answer& answer) { return std::string(answer.code); }
std::string CodeOf(const Status& status) { return status.ok() ? "" : status.error().code; }

// Requires a press other than CLIMB_UP.
climbing::Command CommandOf(v1::Script::Press press) {
  using enum climbing::Command;
  return std::array{kAny, kJump, kClimb, kAny, kDrop, kSprint, kCrouch}.at(press);
}

void CountUnderCode(reports::Metric metric, std::string_view code, int64_t count,
                    reports::RunResult& result) {
  result.metrics.Set(metric, result.metrics.Get(metric).value_or(0) + static_cast<double>(count));
  if (count != 0) result.breakdown[std::string(metric.info().name)][std::string(code)] += count;
}

// Truncates the document, deletes a line or changes a value, as `how` decides. The result may still
// be valid.
std::string Damaged(std::string json, uint32_t how) {
  constexpr auto kValues = std::to_array<std::string_view>(
      {"0", "1", "2", "-1", "0.5", "7", "1e30", "null", "true", "false", "\"\"", "[]"});
  // The profile is most of a snapshot, and the least of its state.
  const size_t profile = std::min(json.find("\n  \"profile\": {"), json.size());
  const size_t after_profile = json.find("\n  }", profile);
  std::vector<size_t> values;
  for (size_t at = json.find("\": "); at != std::string::npos; at = json.find("\": ", at + 1)) {
    if (at < profile || at > after_profile) values.push_back(at + 3);
  }
  RandomStream random(how, "damage");
  if (values.empty() || random.Chance(0.1)) return json.substr(0, random.Below(json.size() + 1));

  const size_t value = values[random.Below(values.size())];
  if (random.Chance(0.2)) {
    const size_t line = json.rfind('\n', value) + 1;
    return json.erase(line, json.find('\n', value) - line);
  }
  return json.replace(value, json.find_first_of(",\n", value) - value,
                      kValues[random.Below(kValues.size())]);
}

// Breaks one rule of a valid action.
climbing::Action Damaged(climbing::Action action, uint32_t how) {
  if (how % 3 == 0) action.duration_ns = 0;
  if (how % 3 == 1) action.min_height = 2 * action.max_height + 1;
  if (how % 3 == 2) action.id.clear();
  return action;
}

}  // namespace

Climbers::Climbers(const scenarios::Scenario& scenario, World& world,
                   const AnchorGraphSet& graph_set)
    : scenario_(scenario), world_(world), graph_set_(graph_set), with_agents_(&world.collision()) {
  for (const std::string& name : world.profiles().names()) {
    const v1::Profile& profile = scenarios::ProfileNamed(scenario, name);
    setups_.push_back(profile.has_climbing() ? std::make_unique<ClimberSetup>(scenario, profile)
                                             : nullptr);
  }
}

Climber* Climbers::Of(nav::AgentId id) {
  const nav::Agent& agent = roster()[id];
  const nav::ProfileId profile = agent.body_profile();
  const ClimberSetup* setup = SetupOf(profile);
  if (setup == nullptr && !records_.contains(id)) return nullptr;
  Record& record = records_[id];
  // Links were found for the profile's own definitions, which a script may have replaced.
  const auto suits_links = [&](const climbing::Runtime& runtime) {
    return !runtime.stale() && runtime.generation() == 1;
  };
  if (record.climber && record.profile == profile &&
      (!agent.self_driven() || suits_links(record.climber->runtime())))
    return record.climber.get();
  if (record.climber) {
    TakeEvents(id);
    tally_.Add(record.climber->runtime().counters());
  }
  if (watcher_ != nullptr) watcher_->OnRuntimeReplaced(id);
  const bool compact = record.climber && record.climber->runtime().compact();
  record.profile = profile;
  record.climber = setup != nullptr ? std::make_unique<Climber>(*setup) : nullptr;
  if (setup == nullptr) return nullptr;
  FOOTHOLD_CHECK(record.climber->runtime().SetBody(roster()[id].body).ok(),
                 "an agent's place and speed are in range");
  record.climber->runtime().SetCapture(captures_);
  if (compact && !agent.self_driven()) record.climber->runtime().Crouch();
  if (const Answer answer = record.climber->ValidateClips(); !answer.ok())
    record.refusals.push_back(CodeOf(answer));
  return record.climber.get();
}

Climber& Climbers::OnLink(nav::AgentId id) {
  Climber* climber = Of(id);
  FOOTHOLD_CHECK(climber != nullptr, "only a profile that climbs has links");
  return *climber;
}

void Climbers::OnAttempt(nav::AgentId id) {
  if (watcher_ != nullptr) watcher_->OnCall(id, nullptr);
}

void Climbers::OnAnswer(nav::AgentId id, const Answer& answer) {
  if (!answer.ok()) ++tally_.refusals[CodeOf(answer)];
  if (watcher_ != nullptr) watcher_->OnAnswer(id, nullptr, answer.code);
}

void Climbers::Animate(nav::AgentId id, const climbing::Context& context) {
  climbing::Frame frame;
  // The link was validated without root motion. A clip that strays would fail it again and again.
  FOOTHOLD_CHECK(RuntimeOf(id).Step(context, TickSeconds(scenario_.spec), {}, frame).ok(),
                 "a climber can be stepped on each tick of a link");
}

void Climbers::CaptureAll() {
  captures_ = true;
  for (auto& [id, record] : records_) {
    if (record.climber) record.climber->runtime().SetCapture(true);
  }
}

const Climber* Climbers::Find(nav::AgentId id) const {
  const auto found = records_.find(id);
  return found != records_.end() ? found->second.climber.get() : nullptr;
}

void Climbers::Interrupt(nav::AgentId id, Tick now) {
  if (Find(id) == nullptr) return;
  Record& record = records_.at(id);
  TakeEvents(id);
  // An idle runtime refuses, and has nothing to end.
  static_cast<void>(record.climber->runtime().Interrupt(
      record.climber->ContextOf(world_.collision(), now), climbing::CancelReason::kPlayerRequest));
  TakeEvents(id);
}

climbing::Context Climbers::Enter(nav::AgentId id, Climber& climber, Vec2 wanted_velocity,
                                  Tick now) {
  if (!scenario_.spec.navigation().ghost_agents())
    with_agents_.Gather(roster(), id, climber.runtime().profile()->skin);
  return climber.ContextOf(with_agents_, now, wanted_velocity, records_.at(id).look);
}

template <typename Call>
std::string Climbers::Watched(nav::AgentId id, const ScriptStep* step, const Call& call) {
  if (watcher_ != nullptr) watcher_->OnCall(id, step);
  std::string refusal = call();
  if (watcher_ != nullptr) watcher_->OnAnswer(id, step, refusal);
  return refusal;
}

void Climbers::Play(nav::AgentId id, const ScriptStep& step, Vec2 wanted_velocity, Tick now) {
  Climber* climber = Of(id);
  if (step.press() == v1::Script::JUMP && (climber == nullptr || climber->runtime().stale()))
    return;
  if (climber == nullptr) {
    records_[id].refusals.emplace_back(kDoesNotClimb);
    return;
  }
  // These empty the queue.
  if (step.has_restore() || step.has_restore_file() || step.has_release()) TakeEvents(id);
  std::string refusal = Watched(
      id, &step, [&] { return Perform(id, step, Enter(id, *climber, wanted_velocity, now)); });
  if (!refusal.empty()) records_[id].refusals.push_back(std::move(refusal));
}

std::string Climbers::Perform(nav::AgentId id, const ScriptStep& step,
                              const climbing::Context& context) {
  Record& record = records_.at(id);
  climbing::Runtime& runtime = record.climber->runtime();
  if (runtime.stale()) return CodeOf(climbing::refusals::kReleased);
  switch (step.input_case()) {
    case ScriptStep::kPress:
      if (step.press() != v1::Script::CLIMB_UP)
        return CodeOf(runtime.Press(CommandOf(step.press()), context.tick));
      record.climb_up_until = context.tick + runtime.profile()->input_buffer_ticks;
      return {};
    case ScriptStep::kAnchor: {
      const climbing::NodeRef node = graph_set_.Node(step.anchor().graph(), step.anchor().node());
      return CodeOf(runtime.anchor() ? runtime.Transition(context, node, step.anchor().action())
                                     : runtime.BeginAtAnchor(context, node, uint64_t{id} + 1,
                                                             step.anchor().action()));
    }
    case ScriptStep::kMigrate:
      return CodeOf(
          runtime.Migrate(context, graph_set_.Node(step.migrate().graph(), step.migrate().node())));
    case ScriptStep::kLook:
      record.look = ToVec3(step.look()).xy();
      return {};
    case ScriptStep::kMode:
      return CodeOf(runtime.SetMode(static_cast<climbing::Mode>(step.mode())));
    case ScriptStep::kCancel:
      return CodeOf(runtime.Cancel(context, static_cast<climbing::CancelReason>(step.cancel())));
    case ScriptStep::kBegin:
      return CodeOf(runtime.Begin(context, step.begin()));
    case ScriptStep::kReload:
    case ScriptStep::kSetProfile:
      return Redefine(*record.climber, step);
    case ScriptStep::kCapture:
      runtime.SetCapture(step.capture());
      return {};
    case ScriptStep::kProbe: {
      const bool was_capturing = runtime.capturing();
      climbing::Move move;
      runtime.SetCapture(true);
      static_cast<void>(runtime.Probe(context, move));
      record.inspections.push_back({step.probe(), Encode(runtime.Inspect())});
      runtime.SetCapture(was_capturing);
      return {};
    }
    case ScriptStep::kInspect:
      record.inspections.push_back({step.inspect(), Encode(runtime.Inspect())});
      return {};
    case ScriptStep::kSnapshot:
      record.snapshots.push_back({step.snapshot(), Encode(runtime.Save(context.world))});
      return {};
    case ScriptStep::kRestore:
    case ScriptStep::kRestoreFile:
      return Restore(*record.climber, step, context.tick);
    case ScriptStep::kRelease:
      if (step.release()) runtime.Release();
      return {};
    case ScriptStep::kHoldEvents:
      record.holds_events = step.hold_events();
      return {};
    case ScriptStep::kWalk:
    case ScriptStep::INPUT_NOT_SET:
      break;
  }
  return {};
}

std::string Climbers::Redefine(Climber& climber, const ScriptStep& step) const {
  const bool initial = step.has_set_profile();
  const scenarios::ClimbingInputs::Definition& definition =
      scenario_.climbing->definitions.at(initial ? step.set_profile() : step.reload());
  climbing::Runtime& runtime = climber.runtime();
  const auto* profile = std::get_if<climbing::SharedProfile>(&definition);
  if (step.damage() != 0 && profile == nullptr)
    return CodeOf(runtime.Upsert(Damaged(std::get<climbing::Action>(definition), step.damage())));
  if (step.damage() != 0) {
    climbing::Profile broken = **profile;
    broken.actions.push_back(Damaged(climbing::Action{.id = "broken"}, step.damage()));
    return climbing::SharedProfile::Make(std::move(broken)).error().code;
  }
  const std::string refusal =
      profile == nullptr
          ? CodeOf(runtime.Upsert(std::get<climbing::Action>(definition)))
          : CodeOf(initial ? runtime.SetProfile(*profile) : runtime.Reload(*profile));
  return refusal.empty() ? CodeOf(climber.ValidateClips()) : refusal;
}

std::string Climbers::Restore(Climber& climber, const ScriptStep& step, Tick now) const {
  climbing::RestoreTarget target = {world_.collision(), graph_set_.graphs(),
                                    climbing::Relink::kSameWorld, now};
  if (step.has_restore_file()) {
    target.relink = climbing::Relink::kRebuiltWorld;
    return CodeOf(
        climber.runtime().Restore(scenario_.climbing->snapshots.at(step.restore_file()), target));
  }
  for (const auto& [id, record] : records_) {
    for (const auto& [name, json] : record.snapshots) {
      if (name != step.restore()) continue;
      Result<climbing::Snapshot> snapshot =
          climbing::DecodeSnapshot(step.damage() != 0 ? Damaged(json, step.damage()) : json);
      return snapshot.ok() ? CodeOf(climber.runtime().Restore(*std::move(snapshot), target))
                           : snapshot.error().code;
    }
  }
  return std::string(NameOf(climbing::Category::kNotFound));
}

// A buffered press is tried on each tick, and counts as refused only when it has run out.
void Climbers::UsePresses(nav::AgentId id, const climbing::Context& context) {
  Record& record = records_.at(id);
  climbing::Runtime& runtime = record.climber->runtime();
  if (record.climb_up_until) {
    const std::string refusal =
        Watched(id, nullptr, [&] { return CodeOf(runtime.ClimbUp(context)); });
    if (refusal.empty() || context.tick >= *record.climb_up_until) record.climb_up_until.reset();
    if (!refusal.empty() && !record.climb_up_until) record.refusals.push_back(refusal);
  }
  if (!runtime.HasPress(context.tick)) return;
  const std::string refusal =
      Watched(id, nullptr, [&] { return CodeOf(runtime.BeginFromInput(context)); });
  if (!refusal.empty() && !runtime.HasPress(context.tick + 1)) record.refusals.push_back(refusal);
}

bool Climbers::Steer(nav::AgentId id, Vec2 wanted_velocity, Tick now) {
  Climber* climber = Of(id);
  if (climber == nullptr || climber->runtime().stale()) return false;
  Record& record = records_.at(id);
  const climbing::Context context = Enter(id, *climber, wanted_velocity, now);
  UsePresses(id, context);
  if (!record.holds_events) TakeEvents(id);

  climbing::Frame frame;
  const double seconds = TickSeconds(scenario_.spec);
  const Answer answer = climber->Step(context, seconds, frame);
  if (answer.code == climbing::refusals::kQueueFull.code) {
    TakeEvents(id);
    static_cast<void>(climber->Step(context, seconds, frame));
  }
  if (!answer.ok() && (record.refusals.empty() || record.refusals.back() != answer.code))
    record.refusals.push_back(CodeOf(answer));
  Expect(world_.navigation().Carry(roster()[id].handle, climber->runtime().body(), frame.motion,
                                   climber->runtime().mover_settings()));
  return true;
}

void Climbers::TakeEvents(nav::AgentId id) {
  using enum climbing::EventKind;
  Record& record = records_.at(id);
  for (const climbing::Event& event : record.climber->runtime().DrainEvents()) {
    if (watcher_ != nullptr) watcher_->OnEvent(id, event);
    record.events.push_back(event.kind());
    if (event.kind() == kStarted || event.kind() == kAnchorTransitionStarted)
      record.actions.push_back(event.action_id());
  }
}

void Climbers::EndTick() {
  for (auto& [id, record] : records_) {
    if (!record.climber) continue;
    if (!record.holds_events || roster()[id].self_driven()) TakeEvents(id);
    record.climber->RegainStamina(TickSeconds(scenario_.spec));
  }
}

void Climbers::ReportMetrics(reports::RunResult& result) const {
  if (std::ranges::none_of(setups_, [](const auto& setup) { return setup != nullptr; })) return;
  Tally tally = tally_;
  for (const auto& [id, record] : records_) {
    if (record.climber) tally.Add(record.climber->runtime().counters());
    for (const std::string& code : record.refusals) ++tally.refusals[code];
    for (const std::string& action : record.actions) ++result.breakdown["actions_begun"][action];
  }
  result.metrics.Set("actions_begun", tally.actions.begun);
  result.metrics.Set("actions_completed", tally.actions.completed);
  for (size_t code = 0; code < climbing::kTerminalCodeNames.size(); ++code) {
    const std::string_view name = climbing::kTerminalCodeNames[code];
    CountUnderCode("actions_cancelled", name, tally.actions.cancelled[code], result);
    CountUnderCode("actions_failed", name, tally.actions.failed[code], result);
  }
  result.metrics.Set("refusals", 0);
  for (const auto& [code, count] : tally.refusals) CountUnderCode("refusals", code, count, result);
  result.metrics.Set("warp_used", tally.actions.warp_used);
  result.metrics.Set("max_warp_residual", tally.actions.max_residual);
  result.metrics.Set("probes", tally.probes);
  result.metrics.SetRatio("queries_per_probe", tally.probe_queries, tally.probes);
}

void Climbers::Report(nav::AgentId id, reports::AgentResult& result) const {
  const auto found = records_.find(id);
  if (found == records_.end()) return;
  const Record& record = found->second;
  if (record.climber) {
    result.phase = NameOf(record.climber->runtime().phase());
    result.terminal_code = NameOf(record.climber->runtime().terminal_code());
  }
  result.actions = record.actions;
  for (const climbing::EventKind kind : record.events) result.events.emplace_back(NameOf(kind));
  result.refusals = record.refusals;
  for (const auto& [name, json] : record.inspections) result.inspections[name] = json;
  for (const auto& [name, json] : record.snapshots) result.snapshots[name] = json;
}

void Climbers::Tally::Add(const climbing::Counters& counters) {
  actions.Add(counters.actions);
  probes += counters.probes;
  probe_queries += counters.probe_queries;
}

void Climbers::Tally::Persist(Archive& archive) {
  archive.Field("actions", actions).Field("refusals", refusals);
  archive.Field("probes", probes).Field("probe_queries", probe_queries);
}

void Climbers::Record::Persist(Archive& archive) {
  archive.Field("profile", profile).Field("look", look).Field("climb_up_until", climb_up_until);
  archive.Field("holds_events", holds_events);
  // These lists are only reported, and they grow throughout a run.
  archive.Unhashed("actions", actions).Unhashed("events", events).Unhashed("refusals", refusals);
  archive.Unhashed("inspections", inspections).Unhashed("snapshots", snapshots);
  const auto is_known = [](climbing::EventKind kind) {
    return kind <= climbing::EventKind::kFailed;
  };
  archive.Require(!archive.restoring() || std::ranges::all_of(events, is_known),
                  "a climber's event is of an unknown kind");
}

void Climbers::Persist(Archive& archive) {
  archive.Unhashed("tally", tally_).Field("records", records_);
  for (auto& [id, record] : records_) {
    bool climbs = record.climber != nullptr;
    archive.Field("climbs", climbs);
    const bool has_setup = record.profile < setups_.size() && setups_[record.profile];
    if (!archive.Require(id < roster().size() && (!climbs || has_setup),
                         "a climber's agent or profile does not exist"))
      return;
    if (!climbs) continue;
    if (archive.restoring()) record.climber = std::make_unique<Climber>(*setups_[record.profile]);
    record.climber->Persist(
        archive, {world_.collision(), graph_set_.graphs(), climbing::Relink::kCheckpoint});
  }
}

}  // namespace foothold::sim
