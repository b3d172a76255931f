#include "runtime/nav/traffic/joint_search.h"

#include <algorithm>
#include <set>

#include "foothold/core/check.h"
#include "foothold/core/hash.h"

namespace foothold::nav {
namespace {

// Work is counted in visits of a flood, which is the cheapest operation.
constexpr int64_t kWorkPerExpansion = 16;
constexpr int64_t kWorkPerSweep = 2;
constexpr int64_t kWorkPerLabel = 4;
constexpr int64_t kMostJointExpansions = 200000;

// A short search matters more than a short plan.
constexpr double kGreed = 4;
// In metres: the cost of a step into another agent, and how long a swap is put off.
constexpr double kPushCost = 1;
constexpr double kSwapDelay = 4;
constexpr double kAtTarget = 0.002;

bool Meets(const SweptLeg& walk, const Disc& body) {
  // A claim with no length is a place, and has no direction in which it could move away.
  return walk.travel == Travel::kLink ? walk.start.IsWithin(Roadmap::kGap, body)
                                      : walk.DistanceTo(body, Roadmap::kGap) < kInfinity;
}

// Appends a point to a route. If the route has been there before, cuts out the loop instead.
void Extend(Route& route, const Vec3& point) {
  const auto earlier = std::ranges::find(route, point, &Waypoint::position);
  route.erase(earlier, route.end());
  route.push_back({point});
}

}  // namespace

void JointQuery::Persist(Archive& archive) {
  archive.Field("members", members).Field("obstacles", obstacles).Field("target", target);
  archive.Field("keep_clear", keep_clear).Field("shoulders", shoulders);
  archive.Field("window_min", window.min).Field("window_max", window.max);
}

JointSearch::JointSearch(const NavMap& map, JointQuery query) : query_(std::move(query)) {
  FOOTHOLD_CHECK(!query_.members.empty(), "a joint search has a leader");
  State& start = states_.emplace_back();
  for (const JointQuery::Member& member : query_.members) {
    const size_t index =
        std::ranges::find(roadmaps_, member.profile, &Roadmap::profile) - roadmaps_.begin();
    if (index == roadmaps_.size())
      roadmaps_.emplace_back(map, member.profile, query_.window, query_.obstacles,
                             query_.shoulders);
    roadmap_of_.push_back(index);
    start.places.push_back(roadmaps_[index].AddPlace(member.feet));
  }
  start.next = start.places[kLeader];
  const bool there = Distance(query_.members[kLeader].feet, query_.target) < kAtTarget;
  target_ = there ? start.next : roadmaps_.front().AddPlace(query_.target);
}

JointSearch::Status JointSearch::RunUntil(int64_t expansions) {
  while (status_ == Status::kSearching && this->expansions() < expansions) {
    Step();
    if (status_ != Status::kFound && this->expansions() >= kMostJointExpansions)
      status_ = Status::kTooLarge;
  }
  return status_;
}

int64_t JointSearch::expansions() const {
  int64_t work = work_;
  for (const Roadmap& roadmap : roadmaps_)
    work += kWorkPerSweep * roadmap.sweeps() + roadmap.flooded();
  return work / kWorkPerExpansion;
}

bool JointSearch::clipped() const { return std::ranges::any_of(roadmaps_, &Roadmap::clipped); }

void JointSearch::Step() {
  work_ += kWorkPerExpansion;
  if (grown_ < roadmaps_.size()) {
    if (!roadmaps_[grown_].Grow()) ++grown_;
    if (grown_ == roadmaps_.size()) MeasureDistances();
    return;
  }
  if (open_.empty()) {
    status_ = Status::kNoPlan;
    return;
  }
  // Each state has two entries: one for the leader's steps, and a later one for swaps.
  const uint64_t entry = open_.top().state;
  open_.Pop();
  const auto index = static_cast<uint32_t>(entry / 2);
  if (entry % 2 == 1) {
    SwapSides(index);
  } else if (states_[index].next == target_ && Finish(index)) {
    status_ = Status::kFound;
  } else {
    StepLeader(index);
  }
}

void JointSearch::MeasureDistances() {
  const Roadmap& roadmap = roadmaps_.front();
  to_target_.assign(roadmap.size(), kInfinity);
  to_target_[target_] = 0;
  for (frontier_.Push(0, 0, target_); !frontier_.empty();) {
    const OpenList::Entry entry = frontier_.top();
    frontier_.Pop();
    const auto node = static_cast<NodeId>(entry.state);
    if (entry.total > to_target_[node]) continue;
    work_ += kWorkPerLabel;
    for (const NodeId next : roadmap.neighbours(node)) {
      const double distance =
          entry.total + Distance(roadmap.point(node).xy(), roadmap.point(next).xy());
      if (distance >= to_target_[next]) continue;
      to_target_[next] = distance;
      frontier_.Push(distance, 0, next);
    }
  }
  labels_.resize(std::ranges::max_element(roadmaps_, {}, &Roadmap::size)->size());
  // No pushing helps if an obstacle stands where the leader must go.
  const auto is_taken = [&](const Disc& room) {
    return std::ranges::any_of(query_.obstacles, [&](const Disc& obstacle) {
      return room.IsWithin(Reservations::kGap, obstacle);
    });
  };
  const auto leads_there = [&](NodeId node) { return to_target_[node] < kInfinity; };
  const NodeId start = states_.front().next;
  const bool connected =
      start == target_ || std::ranges::any_of(roadmap.neighbours(start), leads_there);
  if (std::ranges::any_of(query_.keep_clear, is_taken) || (!connected && !query_.obstacles.empty()))
    status_ = Status::kBarred;
  open_.Push(0, 0, 0);
}

void JointSearch::StepLeader(uint32_t index) {
  const Roadmap& roadmap = roadmaps_.front();
  const NodeId from = states_[index].next;
  for (const NodeId to : roadmap.neighbours(from)) {
    if (to_target_[to] == kInfinity) continue;
    BeginDraft(index, /*stepped=*/true);
    draft_.next = to;
    claims_.push_back(roadmap.Walk(from, to));
    if (ClearClaims(0, kLeader)) AddDraft();
  }
}

void JointSearch::SwapSides(uint32_t index) {
  const State& state = states_[index];
  const NodeId from = state.places[kLeader];
  for (uint32_t member = 1; member < state.places.size(); ++member) {
    // The sides that the member can reach before the leader's step, but not after it.
    const uint32_t before = ComponentOf(member, state.places[member], from);
    std::set<uint32_t> sides;
    for (const NodeId node : CutFor(member, state.next).rim) {
      if (before == Roadmap::kCovered || ComponentOf(member, node, from) == before)
        sides.insert(ComponentOf(member, node, state.next));
    }
    sides.erase(ComponentOf(member, state.places[member], state.next));
    for (const uint32_t side : sides) {
      BeginDraft(index, /*stepped=*/false);
      claims_.push_back(roadmaps_.front().Walk(from, state.next));
      if (Push(member, [&](NodeId node) { return ComponentOf(member, node, state.next) == side; }))
        AddDraft();
    }
  }
}

bool JointSearch::Finish(uint32_t index) {
  BeginDraft(index, /*stepped=*/true);
  for (const Disc& room : query_.keep_clear)
    claims_.emplace_back(MoverSettings{}, Leg{.travel = Travel::kLink}).start = room;
  if (!ClearClaims(0, kLeader)) return false;
  states_.push_back(draft_);
  return true;
}

void JointSearch::BeginDraft(uint32_t parent, bool stepped) {
  const State& state = states_[parent];
  work_ += std::ssize(state.places);
  draft_.parent = parent;
  draft_.places = state.places;
  draft_.next = state.next;
  draft_.walks.clear();
  draft_.cost = state.cost;
  if (stepped) Record({kLeader, {state.places[kLeader], state.next}});
  claims_.clear();
  pinned_.assign(state.places.size(), false);
  pinned_[kLeader] = true;
}

void JointSearch::AddDraft() {
  if (!seen_.insert(KeyOfDraft()).second) return;
  const double step = roadmaps_.front().Walk(draft_.places[kLeader], draft_.next).length;
  const double to_go = kGreed * to_target_[draft_.next];
  open_.Push(draft_.cost + step, to_go, 2 * states_.size());
  open_.Push(draft_.cost + step + kSwapDelay, to_go, 2 * states_.size() + 1);
  states_.push_back(draft_);
}

const Roadmap::Cut& JointSearch::CutFor(uint32_t member, NodeId leader_at) {
  const size_t roadmap = roadmap_of_[member];
  const auto [entry, is_new] = cuts_.try_emplace({roadmap, leader_at});
  if (is_new) entry->second = roadmaps_[roadmap].CutBy(roadmaps_.front().BodyAt(leader_at));
  return entry->second;
}

uint32_t JointSearch::ComponentOf(uint32_t member, NodeId node, NodeId leader_at) {
  return RoadmapOf(member).ComponentOf(node, CutFor(member, leader_at));
}

uint64_t JointSearch::KeyOfDraft() {
  bool split = false;
  // A sum, because agents of one profile can stand in for each other.
  const auto key_at = [&](NodeId leader_at) {
    uint64_t sum = 0;
    for (uint32_t member = 1; member < draft_.places.size(); ++member) {
      const Roadmap::Cut& cut = CutFor(member, leader_at);
      const uint32_t component = RoadmapOf(member).ComponentOf(draft_.places[member], cut);
      sum += Hasher().Add(roadmap_of_[member], component).value();
      split = split || !cut.components.empty();
    }
    return Hasher().Add(leader_at, sum).value();
  };
  const uint64_t key = key_at(draft_.next);
  // The swaps that are possible depend on where the leader comes from.
  return split ? Hasher().Add(key, key_at(draft_.places[kLeader])).value() : key;
}

bool JointSearch::ClearClaims(size_t first, uint32_t claimant) {
  for (uint32_t member = 1; member < draft_.places.size(); ++member) {
    if (member == claimant || !IsClaimed(BodyOf(member), first)) continue;
    if (pinned_[member] || !Push(member, [](NodeId) { return true; })) return false;
  }
  return true;
}

// Each failure pins one more member, so the loop ends.
bool JointSearch::Push(uint32_t member, const Accept& accept) {
  pinned_[member] = true;
  const State before = {.places = draft_.places, .cost = draft_.cost};
  const size_t walks = draft_.walks.size();
  const size_t claims = claims_.size();
  while (expansions() < kMostJointExpansions) {
    std::vector<NodeId> nodes = FindWalk(member, accept);
    if (nodes.empty()) break;
    for (size_t i = 1; i < nodes.size(); ++i)
      claims_.push_back(RoadmapOf(member).Walk(nodes[i - 1], nodes[i]));
    const bool cleared = ClearClaims(claims, member);
    claims_.erase(claims_.begin() + static_cast<ptrdiff_t>(claims), claims_.end());
    if (cleared) {
      Record({member, std::move(nodes)});
      pinned_[member] = false;
      return true;
    }
    draft_.places = before.places;
    draft_.cost = before.cost;
    draft_.walks.resize(walks);
  }
  return false;
}

std::vector<JointSearch::NodeId> JointSearch::FindWalk(uint32_t member, const Accept& accept) {
  const Roadmap& roadmap = RoadmapOf(member);
  const NodeId start = draft_.places[member];
  labels_[start] = {++walk_searches_, 0, start};
  frontier_.Clear();
  std::vector<uint32_t> near;
  for (frontier_.Push(0, 0, start); !frontier_.empty();) {
    const OpenList::Entry entry = frontier_.top();
    frontier_.Pop();
    const auto node = static_cast<NodeId>(entry.state);
    if (entry.total > labels_[node].cost) continue;
    work_ += kWorkPerLabel;
    const Disc body = roadmap.BodyAt(node);
    if (accept(node) && !IsClaimed(body, 0)) {
      std::vector<NodeId> nodes = {node};
      while (nodes.back() != start) nodes.push_back(labels_[nodes.back()].parent);
      std::ranges::reverse(nodes);
      return nodes;
    }
    near.clear();
    for (uint32_t other = 0; other < draft_.places.size(); ++other) {
      if (other != member && body.IsWithin(roadmap.longest_walk() + Roadmap::kGap, BodyOf(other)))
        near.push_back(other);
    }
    for (const NodeId next : roadmap.neighbours(node)) {
      const SweptLeg walk = roadmap.Walk(node, next);
      double cost = entry.total + walk.length;
      for (const uint32_t other : near) {
        if (Meets(walk, BodyOf(other))) cost += pinned_[other] ? kInfinity : kPushCost;
      }
      Label& label = labels_[next];
      if (cost >= (label.search == walk_searches_ ? label.cost : kInfinity)) continue;
      label = {walk_searches_, cost, node};
      frontier_.Push(cost, 0, next);
    }
  }
  return {};
}

bool JointSearch::IsClaimed(const Disc& body, size_t first) const {
  return std::ranges::any_of(std::span(claims_).subspan(first),
                             [&](const SweptLeg& claim) { return Meets(claim, body); });
}

void JointSearch::Record(Walk walk) {
  for (size_t i = 1; i < walk.nodes.size(); ++i)
    draft_.cost += RoadmapOf(walk.member).Walk(walk.nodes[i - 1], walk.nodes[i]).length;
  draft_.places[walk.member] = walk.nodes.back();
  draft_.walks.push_back(std::move(walk));
}

std::vector<JointMove> JointSearch::Plan() const {
  FOOTHOLD_CHECK(status_ == Status::kFound, "only a search that succeeded has a plan");
  std::vector<const State*> chain;
  for (size_t i = states_.size() - 1; i != 0; i = states_[i].parent) chain.push_back(&states_[i]);
  std::ranges::reverse(chain);

  // Agents are pushed a step at a time. A step joins its agent's last move if it touches none of
  // the moves in between, so that the agent need not stop.
  std::vector<JointMove> moves;
  std::vector<std::vector<SweptLeg>> swept;  // By move.
  const auto add = [&](uint32_t member, NodeId from, NodeId to) {
    const AgentId agent = query_.members[member].agent;
    const SweptLeg step = RoadmapOf(member).Walk(from, to);
    const auto touches = [&](const SweptLeg& leg) { return leg.PassesWithin(Roadmap::kGap, step); };
    size_t end = moves.size();
    while (end > 0 && moves[end - 1].agent != agent &&
           std::ranges::none_of(swept[end - 1], touches))
      --end;
    if (end == 0 || moves[end - 1].agent != agent) {
      moves.push_back({agent, {{RoadmapOf(member).point(from)}}});
      swept.emplace_back();
      end = moves.size();
    }
    Extend(moves[end - 1].route, RoadmapOf(member).point(to));
    swept[end - 1].push_back(step);
  };
  for (const State* state : chain) {
    for (const auto& [member, nodes] : state->walks) {
      for (size_t i = 1; i < nodes.size(); ++i) {
        if (nodes[i - 1] != nodes[i]) add(member, nodes[i - 1], nodes[i]);
      }
    }
  }
  std::erase_if(moves, [](const JointMove& move) {
    return std::ranges::all_of(move.route, [&](const Waypoint& at) {
      return Distance(at.position.xy(), move.route.front().position.xy()) < kAtTarget;
    });
  });
  return moves;
}

}  // namespace foothold::nav
