#include "runtime/links/lift_links.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/geometry/shape.h"
#include "runtime/links/link_source.h"

namespace foothold::links {
namespace {

// In metres.
constexpr double kWidestSill = 0.15;  // The gap between a deck and a floor.
constexpr double kBetweenFloorProbes = 0.1;
constexpr double kHair = 0.002;

// Far enough for a footprint to clear the cells that the moving deck fills.
double FarthestLanding(const nav::NavMap& map, nav::ProfileId profile) {
  return 1 + 2 * (map.profile(profile).footprint() + 2 * map.grid().cell_size);
}

// The same whatever rounding the body's present position has brought.
Vec3 InWholeMillimetres(const Vec3& v) {
  const auto round = [](double metres) { return nav::Metres(nav::Millimetres(metres)); };
  return {round(v.x), round(v.y), round(v.z)};
}

// The rides of one lift, for one profile.
class RideFinder {
 public:
  RideFinder(const CollisionWorld& world, const nav::NavMap& map, nav::ProfileId profile,
             const Lift& lift)
      : world_(world),
        map_(map),
        id_(profile),
        profile_(map.profile(profile)),
        lift_(lift),
        pose_(world.StateOf(lift.body)->pose),
        extent_({InWholeMillimetres(world.ExtentOf(lift.body)->min - pose_.position),
                 InWholeMillimetres(world.ExtentOf(lift.body)->max - pose_.position)}),
        only_lift_(profile_.body.filter),
        without_lift_(profile_.body.filter) {
    only_lift_.only_body = lift.body;
    without_lift_.also_ignored_body = lift.body;
  }

  void AddRides(uint32_t lift, std::vector<nav::Link>& rides) {
    if (!FindDeck()) return;
    std::vector<Landing> landings;
    for (uint32_t rest = 0; rest < lift_.rests.size(); ++rest) {
      for (int side = 0; side < 4; ++side) {
        if (const std::optional<nav::Location> at = FindLanding(lift_.rests[rest], side))
          landings.push_back({rest, side, *at});
      }
    }
    for (const Landing& from : landings) {
      for (const Landing& to : landings) {
        if (from.rest != to.rest && from.at != to.at && CanCarry(from.rest, to.rest))
          rides.push_back(LinkFor({lift, from.rest, to.rest}, from, to));
      }
    }
  }

 private:
  struct Landing {
    uint32_t rest = 0;
    int side = 0;
    nav::Location at;
  };

  // What is in a walker's way above the height of a step.
  Capsule AboveStep(const Vec3& feet) const {
    const MoverSettings& body = profile_.body;
    return {feet + Vec3{0, 0, body.step_height}, body.radius,
            std::max(2 * body.radius, body.height - body.step_height)};
  }

  // The deck is the lowest top, in the middle of the body, on which the whole footprint fits.
  bool FindDeck() {
    const Vec2 middle = (extent_.min + extent_.max).xy() / 2;
    const Vec2 here = pose_.position.xy() + middle;
    std::vector<SolidSpan> spans;
    world_.SpansOver({here - Vec2{kHair, kHair}, here + Vec2{kHair, kHair}}, spans);
    std::ranges::sort(spans, {}, &SolidSpan::top);
    return std::ranges::any_of(spans, [&](const SolidSpan& span) {
      if (world_.BodyOf(span.shape) != lift_.body) return false;
      deck_ = InWholeMillimetres(WithZ(middle, span.top - pose_.position.z));
      const Vec3 feet = pose_.position + deck_ + Vec3{0, 0, kHair};
      return !world_.DeepestOverlap({feet, profile_.footprint(), profile_.body.height},
                                    only_lift_) &&
             std::ranges::all_of(nav::kSteps, [&](nav::Cell step) {
               return ToEdge(Normalized(Vec2{1.0 * step.x, 1.0 * step.y})) >= profile_.body.radius;
             });
    });
  }

  // From the middle of the deck. 0 if the top is not flat that way.
  double ToEdge(Vec2 heading) const {
    const double outside = Length((extent_.max - extent_.min).xy());
    const Vec3 middle = pose_.position + deck_ - Vec3{0, 0, kHair};
    const Vec3 way = WithZ(heading * outside, 0);
    const std::optional<Hit> hit = world_.Raycast(middle + way, -way, only_lift_);
    return hit ? outside * (1 - hit->fraction) : 0;
  }

  // A doorway may lie off the middle of a side.
  std::optional<nav::Location> FindLanding(const Vec3& rest, int side) const {
    for (const double degrees : {0, 15, -15, 30, -30}) {
      const double angle = Radians(90 * side + degrees);
      const Vec2 heading = Normalized(Rotate(pose_.rotation, {Cos(angle), Sin(angle), 0}).xy());
      const std::optional<nav::Location> at = FirstNodeClearOfDeck(rest, heading);
      if (at && CanBoard(rest, map_.StandingPoint(id_, *at))) return at;
    }
    return std::nullopt;
  }

  // The map shows a moving deck in whole cells, and the landing must outlast that.
  std::optional<nav::Location> FirstNodeClearOfDeck(const Vec3& rest, Vec2 heading) const {
    const nav::Grid& grid = map_.grid();
    const Vec2 inset = {kHair / 40, kHair / 40};
    const Rect filled = grid.Area({grid.CellAt((rest + extent_.min).xy() + inset),
                                   grid.CellAt((rest + extent_.max).xy() - inset)});
    const double edge = ToEdge(heading);
    const double stride = grid.cell_size / 2;
    for (int i = 0; i * stride < FarthestLanding(map_, id_); ++i) {
      const Vec3 place = rest + deck_ + WithZ(heading * (edge + i * stride), 0);
      const std::optional<nav::Location> at = map_.Locate(id_, place);
      if (!at || map_.node(id_, *at).moves == 0) continue;
      const Vec2 point = map_.StandingPoint(id_, *at).xy();
      if (Distance(point, nav::NearestIn(filled, point)) > profile_.footprint() + kWidestSill)
        return at;
    }
    return std::nullopt;
  }

  // Whether an agent could walk straight from `landing` to the middle of the deck at `rest`.
  bool CanBoard(const Vec3& rest, const Vec3& landing) const {
    const Vec3 middle = rest + deck_;
    const Vec3 way = landing - middle;
    if (world_.Sweep(AboveStep(middle), way, without_lift_) ||
        world_.DeepestOverlap(AboveStep(middle), without_lift_) ||
        world_.Sweep(AboveStep(pose_.position + deck_), way, only_lift_))
      return false;
    const Vec2 heading = Normalized(way.xy());
    const double step = profile_.body.step_height + kHair;
    const double sill = ToEdge(heading) + std::min(kWidestSill, profile_.footprint() / 2);
    double height = middle.z;
    for (int i = 0; sill + i * kBetweenFloorProbes < Length(way.xy()); ++i) {
      const Vec2 place = middle.xy() + heading * (sill + i * kBetweenFloorProbes);
      const std::optional<Hit> floor =
          world_.Raycast(WithZ(place, height + step), {0, 0, -2 * step}, without_lift_);
      if (!floor || floor->fraction == 0) return false;
      height = floor->point.z;
    }
    return true;
  }

  bool CanCarry(uint32_t from, uint32_t to) const {
    // A deck that is flush with the ground at both rests slides away under a rider's feet.
    const auto is_flush = [&](uint32_t rest) {
      const Vec3 above = lift_.rests[rest] + deck_ + Vec3{0, 0, kHair};
      return world_.Raycast(above, {0, 0, -2 * kHair}, without_lift_).has_value();
    };
    if (is_flush(from) && is_flush(to)) return false;
    // With more than two rests, the lift need not go straight from one to another.
    return lift_.rests.size() > 2 ||
           !world_.Sweep(AboveStep(lift_.rests[from] + deck_), lift_.rests[to] - lift_.rests[from],
                         without_lift_);
  }

  nav::Link LinkFor(Ride ride, const Landing& from, const Landing& to) const {
    nav::Link link = {.profile = id_,
                      .from = from.at,
                      .to = to.at,
                      .course = {map_.StandingPoint(id_, from.at), lift_.rests[from.rest] + deck_,
                                 lift_.rests[to.rest] + deck_, map_.StandingPoint(id_, to.at)},
                      .recipe = Archive().Field("ride", ride).bytes()};
    link.cost = link.length() + lift_.wait_seconds * profile_.speed;
    const uint64_t id =
        Hasher().Add(ride.lift, id_, from.rest, from.side, to.rest, to.side).value();
    link.ref = {(id & ~kSourceBits) | kFromLift,
                Hasher().Add(link.course.front(), link.course.back()).value()};
    return link;
  }

  const CollisionWorld& world_;
  const nav::NavMap& map_;
  nav::ProfileId id_;
  const nav::Profile& profile_;
  const Lift& lift_;
  Pose pose_;
  // These two are measured from the position of the body's pose.
  Aabb extent_;
  Vec3 deck_;
  QueryFilter only_lift_;
  QueryFilter without_lift_;
};

}  // namespace

LiftLinks::LiftLinks(const CollisionWorld& world, nav::MapEditor& editor,
                     std::span<const Lift> lifts)
    : world_(world), editor_(editor) {
  double reach = 0;
  for (nav::ProfileId id = 0; id < editor.map().profiles().size(); ++id) {
    const nav::Profile& profile = editor.map().profile(id);
    reach = std::max(reach, 2 * FarthestLanding(editor.map(), id) + profile.body.height);
  }
  for (const Lift& lift : lifts) {
    const Vec3 position = world.StateOf(lift.body).value_or(BodyState{}).pose.position;
    const Aabb extent = world.ExtentOf(lift.body).value_or(Aabb{position, position});
    Aabb rests = {lift.rests[0], lift.rests[0]};
    for (const Vec3& rest : lift.rests) rests = Union(rests, {rest, rest});
    const Vec3 margin = {reach, reach, reach};
    shafts_.push_back(
        {lift,
         {rests.min + extent.min - position - margin, rests.max + extent.max - position + margin}});
  }
}

void LiftLinks::Update() {
  for (uint32_t index = 0; index < shafts_.size(); ++index) {
    Shaft& shaft = shafts_[index];
    const auto is_near = [&](const Aabb& box) { return BoxesMeet(box, shaft.surroundings); };
    if (std::exchange(shaft.surveyed, true) && std::ranges::none_of(world_.changes(), is_near))
      continue;
    editor_.Settle();
    std::vector<nav::Link> rides;
    for (nav::ProfileId profile = 0; profile < editor_.map().profiles().size(); ++profile) {
      if (world_.IsValid(shaft.lift.body))
        RideFinder(world_, editor_.map(), profile, shaft.lift).AddRides(index, rides);
    }
    const std::vector<Listed> old = std::exchange(shaft.links, {});
    for (nav::Link& ride : rides) {
      if (!editor_.map().Fits(ride)) continue;
      shaft.links.push_back({ride.from.cell, ride.ref.id});
      editor_.SetLink(std::move(ride));
    }
    for (const Listed& link : old) {
      if (std::ranges::count(shaft.links, link) == 0) editor_.RemoveLink(link.from, link.id);
    }
  }
}

}  // namespace foothold::links
