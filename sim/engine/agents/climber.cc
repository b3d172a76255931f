#include "sim/engine/agents/climber.h"

#include <algorithm>
#include <set>
#include <utility>

#include "foothold/climbing/refusals.h"
#include "foothold/core/math.h"
#include "scenarios/loading/climbing_inputs.h"
#include "sim/engine/translation.h"
#include "sim/oracle/contact_audit.h"

namespace foothold::sim {
namespace {

// The schema's enums have the runtime's order.
ClimberSetup::Animation ToAnimation(const v1::Clip& spec) {
  ClimberSetup::Animation animation = {
      .clip = {spec.action(), spec.name()},
      .policy = static_cast<climbing::RootMotionPolicy>(spec.policy()),
      .collision = static_cast<climbing::ObstacleCollision>(spec.ignore_traversed_shape())};
  for (const v1::Clip::Notify& notify : spec.notifies())
    animation.clip.notifies.push_back({notify.name(), notify.time()});
  for (const v1::Clip::Key& key : spec.root()) {
    animation.root.keys.push_back({key.time(), ToVec3(key.position()), Radians(key.yaw_degrees()),
                                   ToVec3(key.pelvis_offset())});
  }
  return animation;
}

// The profiles that may follow a path. A profile that only scripts use needs no links.
std::set<std::string> NavigatingProfiles(const v1::Scenario& spec) {
  std::set<std::string> sent;
  for (const v1::Event& event : spec.events()) {
    if (event.has_set_goal()) sent.insert(event.set_goal().agent());
  }
  std::set<std::string> profiles;
  for (const v1::Agent& agent : spec.agents()) {
    if (agent.has_goal() || agent.has_chase()) sent.insert(agent.name());
    if (sent.contains(agent.name())) profiles.insert(agent.profile());
  }
  for (const v1::Event& event : spec.events()) {
    if (event.has_set_profile() && sent.contains(event.set_profile().agent()))
      profiles.insert(event.set_profile().profile());
  }
  for (const v1::Crowd& crowd : spec.crowds()) profiles.insert(crowd.profile());
  return profiles;
}

}  // namespace

ClimberSetup::ClimberSetup(const scenarios::Scenario& scenario, const v1::Profile& named)
    : spec(named.climbing()),
      profile(scenario.climbing->profiles.at(named.name())),
      character(ToCharacter(named)) {
  for (const v1::Clip& clip : spec.clips()) animations.emplace(clip.action(), ToAnimation(clip));
}

Climber::Climber(const ClimberSetup& setup)
    : setup_(setup),
      runtime_(setup.profile, setup.character),
      stamina_(setup.spec.stamina().capacity()) {
  FOOTHOLD_CHECK(runtime_.SetMode(static_cast<climbing::Mode>(setup.spec.mode())).ok(),
                 "a scenario's mode is valid");
}

climbing::Context Climber::ContextOf(const CollisionWorld& world, Tick tick, Vec2 wanted_velocity,
                                     Vec2 look) {
  climbing::Context context = {world, tick, wanted_velocity, look};
  if (setup_.spec.has_stamina()) context.stamina = this;
  if (setup_.spec.has_conditions()) context.conditions = this;
  return context;
}

climbing::Answer Climber::ValidateClips() {
  climbing::Answer first;
  for (const auto& [action_id, animation] : setup_.animations) {
    if (runtime_.profile()->FindAction(action_id) == nullptr) continue;
    const climbing::Answer answer = runtime_.ValidateClip(animation.clip);
    if (first.ok()) first = answer;
  }
  return first;
}

climbing::AnimationInput Climber::Animate(const CollisionWorld& world, double seconds) const {
  const climbing::Execution* running = runtime_.execution();
  if (!IsUnderWay(runtime_.phase()) || !running->clip) return {};
  const auto found = setup_.animations.find(running->action->id);
  if (found == setup_.animations.end()) return {};
  const ClimberSetup::Animation& animation = found->second;

  climbing::AnimationInput input;
  if (!animation.root.keys.empty()) {
    // The clip's own frame turns with the support.
    const climbing::Support& support = running->move.support;
    const Pose now = world.StateOf(support.body).value_or(BodyState{support.pose}).pose;
    const double heading = CarriedHeading(running->move.start_heading, support.pose, now);
    input = animation.root.Sample(running->time(), running->TimeAfter(seconds), heading,
                                  running->action->animation.mirrored);
  }
  input.policy = animation.policy;
  input.collision = animation.collision;
  return input;
}

climbing::Answer Climber::Step(const climbing::Context& context, double seconds,
                               climbing::Frame& frame) {
  climbing::AnimationInput input = Animate(context.world, seconds);
  const climbing::Answer answer = runtime_.Step(context, seconds, input, frame);
  if (answer.ok() || answer.code == climbing::refusals::kQueueFull.code) return answer;
  input.pelvis_offset = {};
  input.collision = climbing::ObstacleCollision::kCollide;
  if (!runtime_.Step(context, seconds, input, frame).ok()) {
    FOOTHOLD_CHECK(runtime_.Step(context, seconds, {}, frame).ok(),
                   "a climber can be stepped on each tick");
  }
  return answer;
}

void Climber::RegainStamina(double seconds) {
  if (IsRunning(runtime_.phase())) return;
  stamina_ = std::min(setup_.spec.stamina().capacity(),
                      stamina_ + setup_.spec.stamina().regain_per_second() * seconds);
}

// Costs are float32, and the store is not.
bool Climber::CanAfford(double cost) const {
  return climbing::Within(cost * (1 - 1e-7), 0, stamina_);
}
void Climber::Charge(double cost) { stamina_ = std::max(stamina_ - cost, 0.0); }

bool Climber::Approves(std::string_view tag) const {
  const auto& approved = setup_.spec.conditions().approved();
  return std::find(approved.begin(), approved.end(), tag) != approved.end();
}

void Climber::Hash(Hasher& hasher) const { runtime_.Hash(hasher.Add(stamina_)); }

void Climber::Persist(Archive& archive, const climbing::RestoreTarget& target) {
  runtime_.Persist(archive.Field("stamina", stamina_), target);
}

links::Abilities AbilitiesOf(const scenarios::Scenario& scenario, const v1::Profile& profile,
                             nav::ProfileId id, const CollisionWorld& world) {
  const ClimberSetup setup(scenario, profile);
  Climber rested(setup);
  links::Abilities abilities(id, rested.runtime(), rested.ContextOf(world, 0));
  abilities.cost_factor = setup.spec.cost_factor();
  abilities.tags = {setup.spec.conditions().approved().begin(),
                    setup.spec.conditions().approved().end()};
  if (setup.spec.has_stamina() && setup.profile->stamina_policy != climbing::StaminaPolicy::kOff)
    abilities.stamina = setup.spec.stamina().capacity();
  return abilities;
}

std::vector<links::Abilities> ListAbilities(const scenarios::Scenario& scenario,
                                            const World& world) {
  std::vector<links::Abilities> all;
  for (const std::string& name : NavigatingProfiles(scenario.spec)) {
    const v1::Profile& profile = scenarios::ProfileNamed(scenario, name);
    if (profile.has_climbing())
      all.push_back(AbilitiesOf(scenario, profile, world.profiles().IdOf(name), world.collision()));
  }
  return all;
}

void WorldWithAgents::Gather(const nav::Roster& roster, nav::AgentId agent, double skin) {
  // In metres. Those farther off are met on the way, if an action is so long.
  constexpr double kNear = 10;
  constexpr double kGap = 0.002;
  others_.clear();
  const Capsule own = CapsuleOf(roster, agent);
  radius_ = own.radius;
  skin_ = skin;
  for (nav::AgentId id = 0; id < roster.size(); ++id) {
    if (id == agent || roster[id].intent == nav::Intent::kGone) continue;
    const Capsule other = CapsuleOf(roster, id);
    if (Distance(own.feet.xy(), other.feet.xy()) > kNear + own.radius + other.radius) continue;
    // The agent's round bottom is centred a skin higher than its bare one, and so is this top.
    const CapsuleShape shape = {std::max(other.radius - skin, 0.0) + kGap,
                                (other.height + skin) / 2 - other.radius};
    others_.emplace_back(PosedShape{shape, {other.feet + Vec3{0, 0, (other.height + skin) / 2}}});
  }
}

Capsule WorldWithAgents::Padded(const Capsule& capsule) const {
  if (capsule.radius >= radius_ + skin_ / 2) return capsule;
  const double radius = capsule.radius + skin_;
  return {capsule.feet, radius, std::max(capsule.height + skin_, 2 * radius)};
}

std::optional<Hit> WorldWithAgents::Sweep(const Capsule& capsule, const Vec3& motion,
                                          const QueryFilter& filter) const {
  std::optional<Hit> first = ForwardingWorld::Sweep(capsule, motion, filter);
  if (filter.only_shape) return first;
  for (const Solid& other : others_) {
    const std::optional<Hit> hit = SweepAgainst(other, Padded(capsule), motion);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  return first;
}

size_t WorldWithAgents::Overlaps(const Capsule& capsule, const QueryFilter& filter,
                                 std::span<Contact> contacts) const {
  size_t count = ForwardingWorld::Overlaps(capsule, filter, contacts);
  if (filter.only_shape) return count;
  for (const Solid& other : others_) {
    const Separation gap = Separate(other, Padded(capsule));
    if (gap.distance >= -kTouchDepth) continue;
    Contact carried = {-gap.distance, gap.point, gap.normal};
    for (Contact& kept : contacts.first(count)) {
      if (carried.depth > kept.depth) std::swap(carried, kept);
    }
    if (count < contacts.size()) contacts[count++] = carried;
  }
  return count;
}

}  // namespace foothold::sim
