#include "runtime/nav/traffic/crowd_state.h"

#include <algorithm>
#include <array>

#include "runtime/nav/following/guard.h"

namespace foothold::nav {
namespace {

constexpr double kGateFootprints = 4;  // From a gate to its link.
constexpr double kFallAhead = 0.3;     // In metres.
constexpr double kPassingPlaceStep = 0.25;

double GateOf(const Path& path, const Path::Segment& link, const Profile& profile) {
  const double gate = link.begin - kGateFootprints * profile.footprint();
  // Nobody can wait in the middle of a drop.
  const Path::Segment& there = path.segments()[path.SegmentAt(gate)];
  return there.leg.travel == Travel::kDrop ? there.begin : gate;
}

// The next link on the agent's path, if only other agents keep it from going there.
const Path::Segment* NextOpenLink(const CrowdState& crowd, AgentId id) {
  const AvoidanceState& own = crowd.avoidance[id];
  const auto& [path, progress] = crowd.roster.journeys()[id];
  const Path::Segment* link = path ? path->NextLink(progress) : nullptr;
  if (link == nullptr || link->end > crowd.roster[id].path.hold_at() || crowd.roster[id].on_link())
    return nullptr;
  return own.aside || own.detour.path || own.role != Role::kOwnWay ? nullptr : link;
}

// The agent stands at a link that has gone, and will find that out on this tick. If it were sent
// aside first, it might never find out.
bool IsAboutToMissItsLink(const CrowdState& crowd, AgentId id) {
  const Path::Segment* link = NextOpenLink(crowd, id);
  return link != nullptr && link->begin - crowd.roster.journeys()[id].progress < kTouchMargin &&
         crowd.Gate(id) == kInfinity;
}

// Whether a walk along part of `path` has a place where the widest climber could get past.
bool HasPassingPlace(const CrowdState& crowd, const Path& path, double begin, double end) {
  const NavMap& map = crowd.map;
  double width = 0;
  for (ProfileId profile = 0; profile < map.profiles().size(); ++profile) {
    if (map.has_links(profile)) width = std::max(width, 2 * map.profile(profile).footprint());
  }
  for (int i = 0; begin + i * kPassingPlaceStep < end; ++i) {
    const double along = begin + i * kPassingPlaceStep;
    const Leg& leg = path.segments()[path.SegmentAt(along)].leg;
    if (leg.travel != Travel::kWalk) continue;
    const Vec3 place = path.PointAt(along);
    const Vec2 heading = Normalized(leg.to.xy() - leg.from.xy());
    const auto has_room = [&](double left) {
      const Vec3 aside = place + Vec3{-heading.y, heading.x, 0} * left;
      return crowd.sweeper.Probe(map, path.profile(), {place, aside}).clear();
    };
    if (has_room(width) || has_room(-width) || (has_room(width / 2) && has_room(-width / 2)))
      return true;
  }
  return false;
}

}  // namespace

void Headway::Persist(Archive& archive) {
  archive.Field("least_left", least_left).Field("version", version);
  archive.Field("advanced_at", advanced_at).Field("hindered_ticks", hindered_ticks);
  archive.Field("hindered_at", hindered_at).Field("next_search_at", next_search_at);
  archive.Field("cornered_another_at", cornered_another_at);
  archive.Field("failed_plans", failed_plans).Field("jammed", jammed);
  archive.Field("needs_bypass", needs_bypass);
}

void AvoidanceState::DropDetour() {
  detour = {};
  rejoin_at.reset();
}

void AvoidanceState::Resume() {
  role = Role::kOwnWay;
  yielding_to.clear();
  DropDetour();
}

void AvoidanceState::Persist(Archive& archive) {
  archive.Field("role", role).Field("inherited_rank", inherited_rank);
  archive.Field("yielding_to", yielding_to).Field("detour", detour).Field("rejoin_at", rejoin_at);
  archive.Field("aside", aside).Field("home", home).Field("queued", queued);
  archive.Field("still_ticks", still_ticks).Field("waited_ticks", waited_ticks);
  archive.Field("cornered_until", cornered_until).Field("next_search_at", next_search_at);
  archive.Field("next_yield_at", next_yield_at).Field("first_until", first_until);
  archive.Field("wedged_until", wedged_until).Field("headway", headway);
}

Tick CrowdState::Ticks(double seconds) const {
  return std::max(1, Floor(seconds / settings.tick_seconds + 0.5));
}

AgentId CrowdState::QuarryOf(AgentId id) const {
  const Agent& agent = roster[id];
  return agent.intent == Intent::kChase && agent.travelling() ? agent.quarry.slot : id;
}

bool CrowdState::IsMovable(AgentId id) const {
  return roster[id].self_driven() && roster[id].body.grounded && !roster[id].on_link() &&
         avoidance[id].role != Role::kJoint && !reservations.HasBooked(id) &&
         !IsAboutToMissItsLink(*this, id);
}

bool CrowdState::HasPaused(AgentId id) const {
  const auto& [path, progress] = roster.journeys()[id];
  return path && !roster[id].path.broken() && roster[id].path.hold_at() <= progress + kTouchMargin;
}

void CrowdState::TraceWay(AgentId id, double length, SweptPath& way) const {
  way.Clear();
  const AvoidanceState& own = avoidance[id];
  const MoverSettings& body = roster.profile(id).body;
  const Agent& agent = roster[id];
  // A falling agent may land on another, which is then asked to make room.
  if (agent.on_link() ? agent.link.fallen() : !agent.body.grounded && agent.path.failure()) {
    return way.AppendCourse(body,
                            std::array{agent.body.feet, agent.body.feet - Vec3{0, 0, kFallAhead}});
  }
  if (const auto& [detour, gone] = own.detour; detour) {
    way.Append(body, *detour, gone, gone + length);
    if (!own.rejoin_at || gone + length <= detour->length()) return;
  } else if (own.aside || own.role != Role::kOwnWay) {
    return;
  }
  const auto& [path, progress] = roster.journeys()[id];
  if (!path) return;
  const double from = own.rejoin_at.value_or(progress);
  const Path::Segment* link = LinkToBook(id);
  const double booked = link != nullptr ? EndOfBooking(id, *link) : 0;
  TracePath(id, from, std::max(from + length - way.length(), booked), way);
}

void CrowdState::TracePath(AgentId id, double begin, double end, SweptPath& way) const {
  const Path& path = *roster.journeys()[id].path;
  const MoverSettings& body = roster.profile(id).body;
  end = std::min(end, roster[id].path.hold_at());
  while (begin < end) {
    way.Append(body, path, begin, std::min(end, path.EndOfWalk(begin)));
    const Path::Segment* next = path.NextLink(begin);
    if (next == nullptr || next->begin >= end || next->end > roster[id].path.hold_at()) return;
    const Link* link = map.FindLink(next->leg.from, next->leg.link);
    if (link == nullptr) return;
    way.AppendCourse(body, link->course);
    begin = next->end;
  }
}

bool CrowdState::HasPrecedence(AgentId id) const {
  return now < avoidance[id].first_until || reservations.HasBooked(id);
}

double CrowdState::Gate(AgentId id) const {
  const auto& [path, progress] = roster.journeys()[id];
  const Path::Segment* link = path ? path->NextLink(progress) : nullptr;
  if (link == nullptr || map.FindLink(link->leg.from, link->leg.link) == nullptr) return kInfinity;
  return GateOf(*path, *link, roster.profile(id));
}

const Path::Segment* CrowdState::LinkToBook(AgentId id) const {
  const Path::Segment* link = NextOpenLink(*this, id);
  if (link == nullptr) return nullptr;
  // The agent books before it would have to brake.
  const double lead = StoppingDistance(roster.profile(id), settings.tick_seconds);
  return Gate(id) - roster.journeys()[id].progress <= lead ? link : nullptr;
}

double CrowdState::EndOfBooking(AgentId id, const Path::Segment& link) const {
  const Path& path = *roster.journeys()[id].path;
  double end = link.end;
  while (const Path::Segment* next = path.NextLink(end)) {
    if (GateOf(path, *next, roster.profile(id)) > end &&
        HasPassingPlace(*this, path, end, next->begin))
      break;
    end = next->end;
  }
  return end;
}

}  // namespace foothold::nav
