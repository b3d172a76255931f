// Drives a NavWorld with any sequence of calls, stale handles and bad values among them, and holds
// it against a plain model. The property test and the fuzz target share it. A fault breaks an
// invariant.
//
// A twin gets only the calls that were accepted. It is asked no questions and is never saved, so
// any trace that a refusal, a question or a save leaves shows as a difference from the twin.
#ifndef FOOTHOLD_FUZZ_NAV_WORLD_MODEL_H_
#define FOOTHOLD_FUZZ_NAV_WORLD_MODEL_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "foothold/navigation.h"
#include "fuzz/choices.h"

namespace foothold::nav {

class NavWorldModel {
 public:
  // How often each kind of thing happened, so that a test can tell that it is not vacuous.
  using Tally = std::map<std::string, int>;

  NavWorldModel(Choices choices, Tally& tally) : choices_(choices), tally_(tally) {
    world_.AddBody(GroundShape{});
    world_.AddBox({{3, 0, 0}, {3.5, 3, 1}});  // Only profile 1 gets over it.
    definition_ = ChooseDefinition();
    tested_ = *NavWorld::Create(definition_);
    // Which task runs when is chosen for one world only.
    if (!definition_.run_search) twin_ = *NavWorld::Create(definition_);
    world_.ClearChanges();
  }

  void Run() {
    constexpr int kMostCalls = 96;
    for (int call = 0; call < kMostCalls && !choices_.empty(); ++call) {
      Call();
      CompareWithModel();
    }
    for (const AgentHandle agent : tested_->agents())
      Expect("", [&](NavWorld& world) { return world.RemoveAgent(agent); });
    agents_.clear();
    tasks_.clear();
    Advance(40);
    FOOTHOLD_CHECK(tested_->navigator().scheduler().permits() == 0, "every permit comes back");
  }

 private:
  static constexpr Grid kGrid = {14, 10, 0.5};
  static constexpr std::string_view kInvalid = "nav.invalid_value";
  static constexpr std::string_view kStale = "nav.stale_handle";

  struct Known {
    ProfileId profile = 0;
    bool own_mover = false;
    bool steered = false;
    std::optional<Vec3> goal;  // Of a GoTo() or SetPath().
  };

  NavWorldDefinition ChooseDefinition() {
    static const auto kClimbs = *climbing::SharedProfile::Make(climbing::BuiltInProfile());
    static const StrategyRegistry kStrategies;
    NavWorldDefinition definition = {
        .world = &world_,
        .grid = kGrid,
        .profiles = {{.body = {.radius = 0.2}, .speed = 5},
                     {.body = MoverSettingsOf(*kClimbs, {}), .speed = 4}},
        .settings = {.tick_seconds = 0.05,
                     .budget = {.workers = 1 + choices_.Take(3),
                                .expansions_per_tick = 30 + 20 * choices_.Take(10),
                                .min_latency_ticks = choices_.Take(4),
                                .cooldown_ticks = choices_.Take(4)},
                     .response = static_cast<Response>(choices_.Take(3)),
                     .guard_policy = static_cast<GuardPolicy>(choices_.Take(3)),
                     .solid_agents = choices_.Take(2) == 0,
                     .wait_timeout_ticks = 10},
        .strategy = Pick(kStrategies.all()).name,
        .planner = std::string(Pick(Planners()).name)};
    if (choices_.Take(3) == 0) definition.climbers.emplace_back(1, kClimbs);
    if (choices_.Take(4) == 0)
      definition.run_search = [this](SearchTask task) { tasks_.push_back(std::move(task)); };
    return definition;
  }

  template <typename List>
  const typename List::value_type& Pick(const List& list) {
    return list[choices_.Take(static_cast<int>(list.size()))];
  }
  double TakeBadNumber() { return Pick(std::array{std::nan(""), kInfinity, -kInfinity, -1e300}); }
  // Each of these sets `refusal_` if the value is the first bad one of its call.
  void Refuse(std::string_view code) { refusal_ = refusal_.empty() ? code : refusal_; }
  Vec3 TakePoint() {
    const int kind = choices_.Take(24);
    Vec3 point = {choices_.Take(71) * 0.1, choices_.Take(51) * 0.1, 0};
    if (kind == 1) point = point * choices_.TakeSigned(1e7);
    if (kind == 2) point.z = choices_.TakeSigned(3);
    if (kind != 3) return point;
    point.*Pick(std::array{&Vec3::x, &Vec3::y, &Vec3::z}) = TakeBadNumber();
    Refuse(kInvalid);
    return point;
  }
  ProfileId TakeProfile() {
    const ProfileId profile = choices_.Take(16) == 1 ? 2 + choices_.Take(200) : choices_.Take(2);
    if (profile >= 2) Refuse(kInvalid);
    return profile;
  }
  AgentHandle TakeAgent() {
    const int kind = choices_.Take(16);
    AgentHandle agent = issued_.empty() || kind == 1 ? AgentHandle() : Pick(issued_);
    if (kind == 2) ++agent.owner;
    if (kind == 3) agent.slot += choices_.Take(256) << choices_.Take(24);
    if (kind > 5 && !agents_.empty())
      agent = std::next(agents_.begin(), choices_.Take(static_cast<int>(agents_.size())))->first;
    if (!agents_.contains(agent)) Refuse(kStale);
    return agent;
  }

  // Makes a call that the model says is refused with `code`, or accepted if that is empty.
  template <typename Make>
  bool Expect(std::string_view code, const Make& make) {
    const std::string before = code.empty() ? "" : *tested_->Save();
    const auto answer = make(*tested_);
    FOOTHOLD_CHECK((answer.ok() ? "" : answer.error().code) == code, "the model predicts a call");
    ++tally_[std::string(code)];
    if (!answer.ok()) FOOTHOLD_CHECK(*tested_->Save() == before, "a refusal changes nothing");
    if (answer.ok() && twin_) FOOTHOLD_CHECK(make(*twin_).ok(), "the twin accepts the same call");
    return answer.ok();
  }

  void Call() {
    using Self = NavWorldModel;
    refusal_ = {};
    constexpr std::array kCalls = {
        &Self::Step,  &Self::Step,  &Self::Step,    &Self::Add,     &Self::Add,   &Self::GoTo,
        &Self::GoTo,  &Self::GoTo,  &Self::Remove,  &Self::Chase,   &Self::Stop,  &Self::SetPath,
        &Self::Place, &Self::Steer, &Self::Reshape, &Self::SetCost, &Self::Build, &Self::Ask,
        &Self::Load,  &Self::Carry, &Self::TakeOver};
    (this->*Pick(kCalls))();
  }

  void Add() {
    const AgentDefinition agent = {TakeProfile(), TakePoint(), 0, choices_.Take(4) == 1};
    AgentHandle added;
    const auto add = [&](NavWorld& world) {
      Result<AgentHandle> handle = world.AddAgent(agent);
      if (handle.ok()) added = *handle;
      return handle;
    };
    if (!Expect(refusal_, add)) return;
    FOOTHOLD_CHECK(std::ranges::count(issued_, added) == 0, "a handle is never issued twice");
    issued_.push_back(added);
    agents_[added] = {agent.profile, agent.own_mover};
  }
  void Remove() {
    const AgentHandle agent = TakeAgent();
    if (Expect(refusal_, [&](NavWorld& world) { return world.RemoveAgent(agent); }))
      agents_.erase(agent);
  }
  void Order(AgentHandle agent, std::optional<Vec3> goal, bool steered = false) {
    agents_.at(agent).goal = goal;
    agents_.at(agent).steered = steered;
  }
  void GoTo() {
    const AgentHandle agent = TakeAgent();
    const Vec3 goal = TakePoint();
    if (Expect(refusal_, [&](NavWorld& world) { return world.GoTo(agent, goal); }))
      Order(agent, goal);
  }
  void Chase() {
    const AgentHandle agent = TakeAgent();
    const AgentHandle quarry = TakeAgent();
    if (agent == quarry) Refuse(kInvalid);
    if (Expect(refusal_, [&](NavWorld& world) { return world.Chase(agent, quarry); }))
      Order(agent, {});
  }
  void Stop() {
    const AgentHandle agent = TakeAgent();
    if (Expect(refusal_, [&](NavWorld& world) { return world.Stop(agent); })) Order(agent, {});
  }
  void SetPath() {
    const AgentHandle agent = TakeAgent();
    std::vector<Vec3> points(choices_.Take(4));
    if (points.empty()) Refuse(kInvalid);
    for (Vec3& point : points) point = TakePoint();
    std::string code(refusal_);
    if (code.empty()) {
      const Agent& own = tested_->navigator().roster()[agent.slot];
      std::vector<Vec3> whole = {own.on_link() ? own.origin() : own.feet()};
      whole.insert(whole.end(), points.begin(), points.end());
      const Status checked = tested_->CheckPath(own.profile, whole);
      // CheckPath() also refuses a start that the agent may well be able to leave.
      if (!checked.ok() && checked.error().where == "points[0]") return;
      if (!checked.ok()) code = checked.error().code;
    }
    if (Expect(code, [&](NavWorld& world) { return world.SetPath(agent, points); }))
      Order(agent, points.back());
  }
  void Reshape() {
    const AgentHandle agent = TakeAgent();
    const ProfileId profile = TakeProfile();
    if (Expect(refusal_, [&](NavWorld& world) { return world.SetProfile(agent, profile); }))
      agents_.at(agent).profile = profile;
  }
  void Place() {
    const AgentHandle agent = TakeAgent();
    const Vec3 feet = TakePoint();
    Expect(refusal_, [&](NavWorld& world) { return world.SetPosition(agent, feet); });
  }
  void TakeOver() {
    const AgentHandle agent = TakeAgent();
    if (refusal_.empty() && agents_.at(agent).own_mover) Refuse("nav.wrong_control");
    if (Expect(refusal_, [&](NavWorld& world) { return world.SetSteered(agent); }))
      Order(agent, {}, /*steered=*/true);
  }
  AgentHandle TakePlayer() {
    const AgentHandle agent = TakeAgent();
    if (refusal_.empty() && !agents_.at(agent).steered) Refuse("nav.wrong_control");
    return agent;
  }
  void Steer() {
    const AgentHandle agent = TakePlayer();
    Vec2 velocity = {choices_.TakeSigned(8), choices_.TakeSigned(8)};
    if (choices_.Take(8) == 1) {
      velocity.x = TakeBadNumber();
      Refuse(kInvalid);
    }
    const bool jump = choices_.Take(4) == 1;
    Expect(refusal_, [&](NavWorld& world) { return world.Steer(agent, velocity, jump); });
  }
  void Carry() {
    const AgentHandle agent = TakePlayer();
    const MoverState body = {.feet = TakePoint(), .grounded = choices_.Take(2) == 0};
    const MoveResult move = {.moved = {choices_.TakeSigned(30), choices_.TakeSigned(30), 0}};
    const MoverSettings shape = {.radius = 0.1 * choices_.Take(12)};
    if (shape.radius == 0 || shape.height < 2 * shape.radius) Refuse(kInvalid);
    Expect(refusal_, [&](NavWorld& world) { return world.Carry(agent, body, move, shape); });
  }
  void SetCost() {
    const Cell corner = {choices_.Take(20) - 3, choices_.Take(16) - 3};
    const CellRect cells = {corner, corner + Cell{choices_.Take(6) - 1, choices_.Take(6) - 1}};
    const double cost = choices_.Take(8) == 1 ? TakeBadNumber() : 0.5 * choices_.Take(12);
    if (!(cost > 0 && cost < kInfinity)) Refuse(kInvalid);
    if (!Expect(refusal_, [&](NavWorld& world) { return world.SetCost(cells, cost); })) return;
    kGrid.Clip(cells).ForEach([&](Cell cell) { costs_[cell] = cost; });
  }
  void Build() {
    const Cell cell = {choices_.Take(kGrid.columns), choices_.Take(kGrid.rows)};
    const Rect area = kGrid.Area({cell, cell});
    if (const auto box = boxes_.extract(cell)) {
      world_.RemoveBody(box.mapped());
    } else {
      boxes_[cell] = world_.AddBox({WithZ(area.min, 0), WithZ(area.max, 3)});
    }
  }

  void Ask() {
    const ProfileId profile = TakeProfile();
    const Vec3 start = TakePoint();
    const Vec3 goal = TakePoint();
    const Result<Route> route = tested_->FindPath(profile, start, goal);
    const Result<bool> connects = tested_->Connects(profile, start, goal);
    FOOTHOLD_CHECK(connects.ok() == refusal_.empty(), "a question is refused only for a bad value");
    if (!connects.ok()) return;
    FOOTHOLD_CHECK(*connects == route.ok(), "two points connect just if there is a path");
    ++tally_[route.ok() ? "connected" : "apart"];
    const double reach = choices_.Take(4);
    const Result<Vec3> nearest = tested_->NearestStandable(profile, start, reach);
    FOOTHOLD_CHECK(!nearest.ok() || (Distance(*nearest, start) <= reach &&
                                     tested_->CheckPath(profile, std::array{*nearest}).ok()),
                   "the nearest standable point is near, and standable");
  }

  void Load() {
    const std::string document = *tested_->Save();
    if (!agents_.empty())
      Expect("nav.not_empty", [&](NavWorld& world) { return world.Load(document); });
    NavWorld loaded = *NavWorld::Create(definition_);
    const std::string empty = *loaded.Save();
    std::string damaged = document;
    damaged[(choices_.Take(256) * 256 + choices_.Take(256)) % damaged.size()] ^= '\x10';
    FOOTHOLD_CHECK(!loaded.Load(damaged).ok() && *loaded.Save() == empty,
                   "a damaged document is refused, and changes nothing");
    const bool exact = *loaded.Load(document) == NavWorld::Resumption::kExact;
    FOOTHOLD_CHECK(exact || !world_.changes().empty(), "an unchanged world resumes exactly");
    ++tally_[exact ? "exact" : "replanned"];
    tested_ = std::move(loaded);
    if (exact) return;
    for (auto& [agent, known] : agents_) known.goal.reset();
    if (!twin_) return;
    twin_ = *NavWorld::Create(definition_);
    FOOTHOLD_CHECK(twin_->Load(document).ok(), "a document loads twice");
  }

  void Step() { Advance(1 + choices_.Take(12)); }
  void Advance(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      // Each task is run now, kept for later, or dropped.
      std::erase_if(tasks_, [&](const SearchTask& task) {
        const int fate = choices_.Take(4);
        if (fate <= 1) task();
        return fate <= 2;
      });
      for (const auto& [agent, known] : agents_) {
        if (known.own_mover) MoveOwnBody(agent);
      }
      const std::span<const Event> events = tested_->Step();
      FOOTHOLD_CHECK(!twin_ || std::ranges::equal(events, twin_->Step()),
                     "the twin's events agree");
      world_.ClearChanges();
      for (const Event& event : events) Check(event);
    }
  }
  void MoveOwnBody(AgentHandle agent) {
    const AgentStatus status = *tested_->StatusOf(agent);
    FOOTHOLD_CHECK(Length(status.safe_velocity) <= 5.001, "a safe velocity is within the speed");
    const Vec3 feet = status.feet + WithZ(status.safe_velocity * 0.05, 0);
    Expect("", [&](NavWorld& world) { return world.SetPosition(agent, feet); });
  }
  void Check(const Event& event) {
    FOOTHOLD_CHECK(agents_.contains(event.agent), "an event is of an agent that exists");
    ++tally_["event " + std::to_string(static_cast<int>(event.kind))];
    const std::optional<Vec3>& goal = agents_.at(event.agent).goal;
    if (!goal) return;
    const auto is_at_goal = [&](const Vec3& place) {
      return Distance(place.xy(), goal->xy()) <= kArrivalRadius;
    };
    if (event.kind == Event::Kind::kArrived)
      FOOTHOLD_CHECK(is_at_goal(event.feet), "an agent arrives at its latest goal");
    const Route path = *tested_->PathOf(event.agent);
    FOOTHOLD_CHECK(path.empty() || is_at_goal(path.back().position) || path.size() == 1,
                   "a path leads to the latest goal");
  }

  void CompareWithModel() {
    FOOTHOLD_CHECK(tested_->agents().size() == agents_.size(), "the model has the same agents");
    for (const AgentHandle agent : issued_) {
      const Result<AgentStatus> status = tested_->StatusOf(agent);
      FOOTHOLD_CHECK(status.ok() == agents_.contains(agent), "only a present agent has a status");
      if (!status.ok()) continue;
      const Known& known = agents_.at(agent);
      FOOTHOLD_CHECK(status->profile == known.profile &&
                         (status->activity == AgentStatus::Activity::kSteered) == known.steered &&
                         (!known.goal || status->goal.xy() == known.goal->xy()),
                     "an agent's status shows its latest orders");
      FOOTHOLD_CHECK(!twin_ || *status == *twin_->StatusOf(agent), "the twin's agents agree");
    }
    const auto hash_of = [](const NavWorld& world) {
      Hasher hasher;
      HashState(hasher, world);
      return hasher.value();
    };
    FOOTHOLD_CHECK(!twin_ || hash_of(*tested_) == hash_of(*twin_), "the twin has the same state");
    for (const auto& [cell, cost] : costs_)
      FOOTHOLD_CHECK(tested_->cost(cell) == cost, "a cell has the cost that was last set");
  }

  Choices choices_;
  Tally& tally_;
  ShapeWorld world_;
  std::map<Cell, BodyHandle> boxes_;
  NavWorldDefinition definition_;
  std::optional<NavWorld> tested_;
  std::optional<NavWorld> twin_;
  std::vector<SearchTask> tasks_;

  std::vector<AgentHandle> issued_;
  std::map<AgentHandle, Known> agents_;
  std::map<Cell, double> costs_;
  std::string_view refusal_;  // That the model expects of the call that is being made up.
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_FUZZ_NAV_WORLD_MODEL_H_
