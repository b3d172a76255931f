#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "sim/replay/explain/explainer.h"

namespace foothold::sim {
namespace {

using What = MapChange::What;

std::set<BodyHandle> BodiesOver(const World& world, nav::Cell cell) {
  constexpr double kFar = 1e9;
  const Rect area = world.map().grid().Area({cell, cell});
  const Vec2 inset = (area.max - area.min) * 1e-6;  // To touch a cell's side is not to be over it.
  std::vector<ShapeHandle> shapes;
  world.collision().ShapesIn({WithZ(area.min + inset, -kFar), WithZ(area.max - inset, kFar)}, {},
                             shapes);
  std::set<BodyHandle> bodies;
  for (const ShapeHandle shape : shapes) bodies.insert(world.collision().BodyOf(shape));
  return bodies;
}

// Empty for a body without one, which NameOf() describes in words that a user could choose too.
std::string GivenName(const PhysicsWorld& physics, BodyHandle body) {
  const std::string_view name = physics.NameOf(body);
  const std::optional<size_t> index = physics.FindBody(name);
  const bool named = index && (name != "obstacle" || physics.handle(*index) == body);
  return std::string(named ? name : "");
}

class CauseFinder {
 public:
  CauseFinder(const World& before, const World& after, const v1::Scenario& spec, Tick now)
      : before_(before), after_(after), spec_(spec), now_(now) {}

  void Add(const nav::CellChange& change) {
    const nav::Cell cell = change.cell;
    if (after_.map().cost(cell) != change.cost_before)
      Group(What::kCost, {}, CostEvent(cell)).cells.push_back(cell);
    if (!nav::AreSameLinks(change.links_before, after_.map().LinksFrom(cell))) {
      Group(What::kLinks, {}).cells.push_back(cell);
    }
    if (after_.map().column(cell) == change.before) return;
    bool explained = false;
    std::set<BodyHandle> bodies = BodiesOver(before_, cell);
    bodies.merge(BodiesOver(after_, cell));
    for (const BodyHandle body : bodies) {
      const std::optional<BodyState> was = before_.collision().StateOf(body);
      const std::optional<BodyState> is = after_.collision().StateOf(body);
      if (was && is && was->pose == is->pose) continue;
      Group(!was  ? What::kAppeared
            : !is ? What::kVanished
                  : What::kMoved,
            body)
          .cells.push_back(cell);
      explained = true;
    }
    if (!explained) Group(What::kOther, {}).cells.push_back(cell);
  }

  std::vector<MapChange> Take() { return std::move(groups_); }

 private:
  MapChange& Group(What what, BodyHandle body, std::optional<int> event = {}) {
    const auto [place, added] = places_.try_emplace({what, body, event}, groups_.size());
    if (!added) return groups_[place->second];
    MapChange& group = groups_.emplace_back(MapChange{.what = what, .event = event});
    const PhysicsWorld& physics = (what == What::kVanished ? before_ : after_).physics();
    if (body) group.body = GivenName(physics, body);
    if (!group.body.empty()) group.event = BodyEvent(what, group.body);
    // Movers come and go by themselves. Only events and churn do that to others, or set a cost.
    const bool is_mover = !group.body.empty() && physics.body(*physics.FindBody(group.body)).guided;
    if (!is_mover && (what == What::kAppeared || what == What::kVanished || what == What::kCost))
      group.source = MapChange::Source::kChurn;
    if (group.event) group.source = MapChange::Source::kEvent;
    return group;
  }

  template <typename Test>
  std::optional<int> LatestEvent(Test test) const {
    std::optional<int> latest;
    for (int i = 0; i < spec_.events_size(); ++i) {
      const v1::Event& event = spec_.events(i);
      if (event.tick() <= now_ && test(event) &&
          (!latest || event.tick() >= spec_.events(*latest).tick()))
        latest = i;
    }
    return latest;
  }

  std::optional<int> BodyEvent(What what, const std::string& name) const {
    return LatestEvent([&](const v1::Event& event) {
      const Tick age = now_ - event.tick();
      if (what == What::kMoved)
        return event.move().body() == name &&
               age < std::max<Tick>(1, event.move().duration_ticks());
      // A spawn may have had to wait, and it removes the body first if that is present.
      return event.spawn() == name || (what == What::kVanished && event.remove() == name);
    });
  }

  std::optional<int> CostEvent(nav::Cell cell) const {
    constexpr double kRounding = 1e-6;
    const Vec2 centre = after_.map().grid().Centre(cell);
    return LatestEvent([&](const v1::Event& event) {
      const v1::Event::SetCost& area = event.set_cost();
      return event.tick() == now_ && event.has_set_cost() &&
             std::min({centre.x - area.min().x(), area.max().x() - centre.x,
                       centre.y - area.min().y(), area.max().y() - centre.y}) >= -kRounding;
    });
  }

  const World& before_;
  const World& after_;
  const v1::Scenario& spec_;
  Tick now_;
  std::vector<MapChange> groups_;
  std::map<std::tuple<What, BodyHandle, std::optional<int>>, size_t> places_;
};

}  // namespace

std::vector<MapChange> TraceChangesToCauses(std::span<const nav::CellChange> changes,
                                            const World& before, const World& after,
                                            const v1::Scenario& spec, Tick now) {
  CauseFinder finder(before, after, spec, now);
  for (const nav::CellChange& change : changes) finder.Add(change);
  return finder.Take();
}

}  // namespace foothold::sim
