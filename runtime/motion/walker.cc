#include "runtime/motion/walker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/collision_world.h"
#include "foothold/motion/mover.h"

namespace foothold {
namespace {

// How far to either side of a contact a ray looks for the faces that meet there, in metres.
constexpr double kBeside = 1e-4;
// How much the height of a walkable face can change over that distance.
constexpr double kBesideRise = 2e-3;

// A map rounds both floors and the step height to millimetres, and may offer a step this much
// higher.
constexpr double kStepRounding = 0.0015;

// A capsule that is a little thinner than the one that stands there is this far above its support.
constexpr double kMostHover = 0.01;

// The times that one walk may be lifted, and the least lift under a ceiling that is worth making.
constexpr int kMostTreads = 32;
constexpr double kLeastLift = 0.002;
// A lift is made whole if it leaves this much room under a ceiling.
constexpr double kRoomOverhead = 0.02;
// The rays that look for the top of a steep face.
constexpr int kProbes = 16;
// A gentler slope limit than this, as a rise per metre, does not make them look any farther.
constexpr double kLeastSteepness = 0.25;

}  // namespace

double SlopeCosine(double radians) {
  thread_local double last_radians = 0;
  thread_local double last_cosine = 1;
  if (radians != last_radians) {
    last_cosine = Cos(radians);
    last_radians = radians;
  }
  return last_cosine;
}

Walker::Walker(const CollisionWorld& world, const MoverSettings& settings, double skin)
    : world_(&world),
      settings_(&settings),
      radius_(settings.radius + skin),
      height_(std::max(settings.height + SkinOverhead(skin), 2 * radius_)),
      least_normal_z_(SlopeCosine(settings.max_slope_radians) - 1e-9) {}

Vec2 Walker::FirstPiece(Vec2 displacement) const {
  const double length = Length(displacement);
  return length > radius_ ? displacement * (radius_ / length) : displacement;
}

double Walker::SteepestDrop(Vec2 displacement) const {
  const double cosine = std::max(least_normal_z_, 0.01);
  return Length(displacement) * std::sqrt(1 - cosine * cosine) / cosine;
}

Walker::AdvanceResult Walker::Advance(const Vec3& feet, Vec2 displacement, bool on_foot) const {
  AdvanceResult walk = {feet, displacement};
  Vec2 gradient;
  for (int climbed = 0;; ++climbed) {
    const Vec3 motion = WithZ(walk.left, Dot(gradient, walk.left));
    const std::optional<Hit> hit = Sweep(walk.feet, motion);
    if (!hit) return {walk.feet + motion};
    walk.feet += motion * hit->fraction;
    walk.left = walk.left * (1 - hit->fraction);
    walk.obstacle = hit;
    walk.away = Normalized(hit->normal.xy() + gradient * hit->normal.z);

    if (climbed == kMostTreads || !(on_foot || IsWalkable(hit->normal))) return walk;
    std::optional<Tread> tread = TreadBeyond(walk.feet, *hit);
    if (!tread && on_foot) tread = TreadAcrossCrack(feet, *hit);
    if (!tread) return walk;

    // A convex shape lies under the plane of its face, so resting on that plane clears all of it.
    // What stands above a level tread is met again, lower on the round bottom.
    const double resting = tread->HeightAt(walk.feet.xy()) + radius_ / tread->normal.z - radius_;
    const double lift = std::max(0.0, resting - walk.feet.z);
    // Under a sloping ceiling the capsule gets over the edge a little at a time. It keeps some room
    // above it, since the ceiling may be lower ahead.
    const std::optional<Hit> ceiling = Sweep(walk.feet, {0, 0, lift + kRoomOverhead});
    if (const double room = ceiling ? (lift + kRoomOverhead) * ceiling->fraction : kInfinity;
        room / 2 < lift) {
      walk.obstacle = ceiling;
      if (room < kLeastLift) return walk;
      walk.feet.z += room / 2;
      gradient = {};
      continue;
    }
    walk.feet.z += lift;
    gradient = tread->Gradient();
  }
}

bool Walker::Supports(const Vec3& feet, const Hit& contact) const {
  return IsWalkable(contact.normal) || TreadBeyond(feet, contact).has_value();
}

std::optional<Hit> Walker::FindSupport(const Vec3& feet, double depth) const {
  const Vec3 down = {0, 0, -depth};
  const std::optional<Hit> hit = Sweep(feet, down);
  if (!hit) return std::nullopt;
  const Vec3 lowered = feet + down * hit->fraction;
  if (Supports(lowered, *hit)) return hit;

  // At the foot of a steep slope it touches the floor too, and the sweep reports only one.
  std::optional<Hit> floor = Sweep(lowered, Normalized(Deflected(down, *hit, {})) * kBeside);
  if (!floor || !Supports(lowered, *floor)) return std::nullopt;
  floor->fraction = hit->fraction;
  return floor;
}

Vec3 Walker::Deflected(const Vec3& motion, const Hit& hit, const std::optional<Hit>& previous) {
  const Vec3 along = motion - hit.normal * Dot(motion, hit.normal);
  if (!previous || Dot(along, previous->normal) >= 0) return along;
  const Vec3 crease = Normalized(Cross(hit.normal, previous->normal));
  return crease * Dot(motion, crease);
}

// A step is measured from the floor before it to the face on top. The contact's own normal says
// little, since a round bottom meets any low edge at a gentle angle.
std::optional<Walker::Tread> Walker::TreadBeyond(const Vec3& feet, const Hit& contact) const {
  if (contact.normal.z < -kNegligible) return std::nullopt;
  const double from_z = feet.z + std::min(height_, settings_->step_height + radius_);
  std::optional<Tread> top = FaceAt(contact, from_z);
  if (IsWalkable(contact.normal)) {
    const Tread tread = top.value_or(Tread{contact.point, contact.normal});
    const bool on_face = Dot(tread.normal, contact.normal) > 1 - kNegligible;
    if (on_face || contact.point.z - feet.z <= settings_->step_height) return tread;
  }
  if (!top) top = TopBehind(contact, from_z);
  return top && HasFloorWithinStep(contact, *top) ? top : std::nullopt;
}

// Over a crack there is no floor to measure from, so the rim that bears the capsule stands for one.
std::optional<Walker::Tread> Walker::TreadAcrossCrack(const Vec3& feet, const Hit& contact) const {
  if (contact.normal.z <= kNegligible || contact.point.z - feet.z > settings_->step_height) {
    return std::nullopt;
  }
  const std::optional<Hit> rim = FindSupport(feet, kMostHover);
  if (!rim || IsWalkable(rim->normal)) return std::nullopt;
  return FaceAt(contact, feet.z + settings_->step_height + kBesideRise);
}

std::optional<Walker::Tread> Walker::FaceAt(const Hit& contact, double from_z) const {
  const Vec2 inward = -Normalized(contact.normal.xy());
  const Vec2 aside = Vec2{-inward.y, inward.x} * (kBeside / 8);
  // The two cannot both graze a corner's side.
  for (const Vec2 offset : {inward * kBeside + aside, inward * kBeside - aside}) {
    const std::optional<Hit> top =
        LookDown(contact.point.xy() + offset, from_z, contact.point.z - kBesideRise);
    if (!top) continue;
    if (top->fraction == 0) break;
    if (top->shape != contact.shape || !IsWalkable(top->normal)) continue;
    const Tread tread = {top->point, top->normal};
    // The plane of another triangle may pass under the contact too.
    const bool too_low =
        top->triangle != contact.triangle && tread.HeightAt(contact.point.xy()) < contact.point.z;
    return too_low ? Tread{contact.point, top->normal} : tread;
  }
  return std::nullopt;
}

std::optional<Walker::Tread> Walker::TopBehind(const Hit& contact, double from_z) const {
  const Vec2 inward = -Normalized(contact.normal.xy());
  // This finds a wall, however thin, and a plank that leans.
  const std::optional<Hit> wall =
      world_->Raycast(WithZ(contact.point.xy() - inward * kBeside, from_z),
                      WithZ(inward * StepDepth(), 0), settings_->filter);
  if (wall && wall->shape == contact.shape && !IsWalkable(wall->normal)) return std::nullopt;

  Vec3 crest = contact.point;
  for (int probe = 0; probe <= kProbes; ++probe) {
    const double distance = kBeside + StepDepth() * probe / kProbes;
    const std::optional<Hit> top =
        LookDown(contact.point.xy() + inward * distance, from_z, crest.z - kBesideRise);
    if (!top && probe == 0) continue;
    // A face that ends at another shape, such as a wall, is as high as it has come.
    if (top && top->fraction == 0)
      return top->shape != contact.shape ? std::optional(Tread{crest, {0, 0, 1}}) : std::nullopt;
    if (top && top->point.z > crest.z) crest = top->point;
    if (!top || IsWalkable(top->normal)) return Tread{crest, {0, 0, 1}};
  }
  // From the end of a log, the rays run along its steep flank and hardly rise.
  if (crest.z - contact.point.z > SteepestDrop(inward * StepDepth())) return std::nullopt;
  return Tread{crest, {0, 0, 1}};
}

bool Walker::HasFloorWithinStep(const Hit& contact, const Tread& tread) const {
  const Vec2 outward = Normalized(contact.normal.xy());
  const double top = tread.point.z;
  const auto floor_at = [&](Vec2 offset, double depth) {
    return LookDown(contact.point.xy() + offset, top + kBesideRise, top - depth - kStepRounding);
  };
  const auto has_floor_at = [&](Vec2 offset) {
    const std::optional<Hit> floor = floor_at(offset, settings_->step_height);
    return floor && floor->fraction > 0 && IsWalkable(floor->normal);
  };
  // A floor right before the edge counts only if it is no narrow ledge. It may slope away.
  const double depth = LeastTread(*settings_);
  if (has_floor_at(outward * kBeside) &&
      floor_at(outward * depth, settings_->step_height + SteepestDrop({depth, 0})))
    return true;
  // A face that leans hides the floor right before the edge. A slope that rises to its foot is
  // followed there.
  const auto slope_leads_up = [&](double distance) {
    const auto slope_at = [&](Vec2 offset) {
      const std::optional<Hit> floor =
          floor_at(offset, settings_->step_height + SteepestDrop(outward * distance));
      return floor && floor->fraction > 0 && IsWalkable(floor->normal) ? floor : std::nullopt;
    };
    const std::optional<Hit> slope = slope_at(outward * distance);
    if (!slope || Dot(slope->normal.xy(), outward) <= 0) return false;
    const Vec2 end = contact.point.xy();
    const Vec3 way = WithZ(end, Tread{slope->point, slope->normal}.HeightAt(end)) - slope->point;
    const std::optional<Hit> foot =
        world_->Raycast(slope->point + Vec3{0, 0, kBesideRise}, way, settings_->filter);
    return foot && top - foot->point.z + kBesideRise <= settings_->step_height + kStepRounding &&
           slope_at(foot->point.xy() - end + outward * (depth / 4));
  };
  // The last two are for a crack that runs toward the edge.
  const Vec2 aside = Vec2{-outward.y, outward.x} * (radius_ / 3);
  const Vec2 halfway = outward * (radius_ / 2);
  return std::ranges::any_of(std::array{outward * depth, halfway, outward * radius_,
                                        outward * StepDepth(), halfway + aside, halfway - aside},
                             has_floor_at) ||
         slope_leads_up(depth) || slope_leads_up(StepDepth());
}

double Walker::StepDepth() const {
  const double steepest = std::max(SteepestDrop({1, 0}), kLeastSteepness);
  return std::max(radius_, settings_->step_height / steepest);
}

std::optional<Hit> Walker::LookDown(Vec2 place, double from_z, double to_z) const {
  if (to_z >= from_z) return std::nullopt;
  return world_->Raycast(WithZ(place, from_z), {0, 0, to_z - from_z}, settings_->filter);
}

}  // namespace foothold
