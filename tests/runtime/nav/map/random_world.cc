#include "tests/runtime/nav/map/random_world.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "foothold/core/math.h"
#include "foothold/nav/grid.h"
#include "tests/runtime/geometry/untidy_mesh.h"

namespace foothold::nav {
namespace {

// Puts up one feature in a frame of its own, in which the way leads along +X.
class FeatureBuilder {
 public:
  FeatureBuilder(RandomWorld& world, const Profile& profile, RandomStream& random)
      : world_(world), random_(random), body_(profile.body) {
    const double yaw =
        random.Chance(0.3) ? random.Between(0, 7) * kPi / 4 : random.Uniform(0, 2 * kPi);
    frame_ = {{random.Uniform(2.5, 4.5), random.Uniform(2.5, 4.5), 0},
              Quat::FromYawPitchRoll(yaw, 0, 0)};
    width_ = 2 * profile.footprint() + random.Uniform(0.05, random.Chance(0.7) ? 0.3 : 1);
  }

  // A wall across the whole world, with a passage through it.
  void Passage(double length) {
    for (const double side : {-1, 1}) Box({length, 10, 2.5}, {0, side * (width_ / 2 + 5), 1.25});
    if (random_.Chance(0.3)) Roof({length, width_, 0.2}, {0, 0, Headroom() + 0.1});
    if (random_.Chance(0.3)) Box({0.3, width_, random_.Uniform(0.05, 0.6)}, {0.2, 0, 0});
  }

  void Stair() {
    const double rise = random_.Uniform(0.1, body_.step_height + 0.03);
    const double tread = random_.Uniform(0.1, 0.4);
    const double gap = random_.Chance(0.2) ? 0.03 : 0;
    const bool open = random_.Chance(0.3);
    const int steps = random_.Between(2, 6);
    for (int i = 1; i < steps; ++i) {
      const double height = open ? 0.05 : i * rise;
      Box({tread - gap, width_, height}, {(i - steps + 0.5) * tread, 0, i * rise - height / 2});
    }
    Landing(steps * rise, Atan2(rise, tread));
  }

  void Ramp() {
    const double angle = Radians(random_.Uniform(5, 52));
    const double length = random_.Uniform(0.8, 2.2);
    const Quat tilt = Quat::FromYawPitchRoll(0, -angle, 0);
    const Vec3 top = {0, 0, length * Sin(angle)};
    Add(world_.floors, BoxShape{{length / 2, width_ / 2, 0.05}},
        {top + Rotate(tilt, {-length / 2, 0, -0.05}), tilt});
    Landing(top.z, angle);
  }

  void Clutter() {
    const Vec3 half = {random_.Uniform(0.02, 0.5), random_.Uniform(0.02, 0.5),
                       random_.Uniform(0.02, 0.3)};
    const Vec3 place = {random_.Uniform(-2.5, 2.5), random_.Uniform(-2.5, 2.5),
                        random_.Chance(0.7) ? half.z : random_.Uniform(0, 0.6)};
    const double pitch = random_.Chance(0.7) ? 0 : random_.Uniform(0, kPi);
    const std::vector<Shape> shapes = {BoxShape{half}, BoxShape{half},
                                       CylinderShape{half.x / 2, half.z}, SphereShape{half.z},
                                       CapsuleShape{half.z / 2, half.x}};
    Add(world_.floors, shapes[random_.Below(shapes.size())],
        {place, Quat::FromYawPitchRoll(random_.Uniform(0, kPi), pitch, 0)});
  }

  void Beam() { Roof({0.3, 20, 0.2}, {0, 0, Headroom() + 0.1}); }

 private:
  double Headroom() { return body_.height + body_.skin + random_.Uniform(-0.05, 0.45); }

  // The top of a climb, which ends at the frame's origin. Some climbs are under a sloping ceiling.
  void Landing(double height, double angle) {
    Box({1.5, 1.5, height}, {0.75, 0, height / 2});
    if (!random_.Chance(0.3)) return;
    const Quat tilt = Quat::FromYawPitchRoll(0, -angle, 0);
    Add(world_.roofs, BoxShape{{1, width_ / 2, 0.05}},
        {Vec3{0, 0, height + Headroom() + 0.1} + Rotate(tilt, {-1, 0, 0.05}), tilt});
  }

  void Box(const Vec3& size, const Vec3& at) { Add(world_.floors, BoxShape{size / 2}, {at}); }
  void Roof(const Vec3& size, const Vec3& at) { Add(world_.roofs, BoxShape{size / 2}, {at}); }
  void Add(ShapeWorld& part, const Shape& shape, const Pose& pose) {
    part.AddBody(shape, frame_ * pose);
    world_.all.AddBody(shape, frame_ * pose);
  }

  RandomWorld& world_;
  RandomStream& random_;
  MoverSettings body_;
  Pose frame_;
  double width_;
};

class FineFlood {
 public:
  static constexpr double kSpacing = 0.02;
  static constexpr int kPoints = static_cast<int>(RandomWorld::kSide / kSpacing);

  // A shape may reach up to one spacing past the last point that shows it.
  FineFlood(const RandomWorld& world, const Profile& profile, double margin)
      : world_(world),
        body_(profile.body),
        radius_(profile.footprint() + margin / 2),
        reach_(Floor(radius_ / kSpacing) + 2),
        height_(body_.height + body_.skin + margin),
        heights_(kGrid.size()),
        unfit_(kGrid.size()),
        free_(kGrid.size()) {
    kGrid.all().ForEach([&](Cell point) {
      const Hit top = *world.floors.Raycast(WithZ(kGrid.Centre(point), 9), {0, 0, -10}, {});
      heights_[kGrid.Index(point)] = top.point.z;
      unfit_[kGrid.Index(point)] = top.normal.z < Cos(body_.max_slope_radians - 0.02) ||
                                   world.roofs.Raycast(top.point, {0, 0, height_}, {});
    });
    kGrid.all().Grown(-reach_).ForEach([&](Cell point) { free_[kGrid.Index(point)] = true; });
    kGrid.all().ForEach([&](Cell point) { KeepAwayFrom(point); });
  }

  // Takes the region of a point out of the flood. Empty if the body does not fit there.
  std::vector<Vec3> TakeRegion(Cell first) {
    std::vector<Cell> open = {first};
    std::vector<Vec3> region;
    while (!open.empty()) {
      const Cell point = open.back();
      open.pop_back();
      if (!free_[kGrid.Index(point)]) continue;
      free_[kGrid.Index(point)] = false;
      if (!CanRestAt(point)) continue;
      region.push_back(WithZ(kGrid.Centre(point), heights_[kGrid.Index(point)]));
      for (int side = 0; side < kDirections; side += 2) open.push_back(point + kSteps[side]);
    }
    return region;
  }

  static constexpr Grid kGrid = {kPoints, kPoints, kSpacing};

 private:
  // A point that is steep or has too little headroom keeps every footprint away. One end of a high
  // step keeps away those that stand nearer to the height of the other end.
  void KeepAwayFrom(Cell point) {
    constexpr int kTread = 8;
    const double here = heights_[kGrid.Index(point)];
    double lowest = here;
    double highest = here;
    kGrid.Clip(CellRect{point, point}.Grown(kTread)).ForEach([&](Cell other) {
      lowest = std::min(lowest, heights_[kGrid.Index(other)]);
      highest = std::max(highest, heights_[kGrid.Index(other)]);
    });
    const double step = body_.step_height - 0.02;
    const double keeps_below = here - lowest > step ? (here + lowest) / 2 : -kInfinity;
    const double keeps_above = highest - here > step ? (here + highest) / 2 : kInfinity;
    const bool unfit = unfit_[kGrid.Index(point)];
    if (!unfit && std::max(here - lowest, highest - here) <= step) return;
    kGrid.Clip(CellRect{point, point}.Grown(reach_)).ForEach([&](Cell other) {
      const double there = heights_[kGrid.Index(other)];
      if ((unfit || there <= keeps_below || there >= keeps_above) &&
          Distance(kGrid.Centre(point), kGrid.Centre(other)) < radius_ + kSpacing)
        free_[kGrid.Index(other)] = false;
    });
  }

  // Lowers the capsule onto the floors. That also finds a pane that lies between two points.
  bool CanRestAt(Cell point) const {
    const Vec3 above = WithZ(kGrid.Centre(point), heights_[kGrid.Index(point)] + 1);
    const double fall =
        2 * world_.floors.Sweep({above, radius_, height_}, {0, 0, -2}, {})->fraction;
    const Capsule resting = {above - Vec3{0, 0, fall}, radius_, height_};
    const std::optional<Contact> pane = world_.floors.DeepestOverlap(resting, {});
    return 1 - fall <= body_.step_height + radius_ / 2 && (!pane || pane->depth < 1e-6) &&
           !world_.roofs.DeepestOverlap(resting, {});
  }

  const RandomWorld& world_;
  MoverSettings body_;
  double radius_;
  int reach_;
  double height_;
  std::vector<double> heights_;
  std::vector<bool> unfit_;
  std::vector<bool> free_;
};

ShapeWorld WithBoxesAsMesh(const ShapeWorld& world) {
  std::vector<ShapeHandle> shapes;
  world.ShapesIn({{-99, -99, -99}, {99, 99, 99}}, {}, shapes);
  ShapeWorld meshed;
  reference::UntidyMesh faces(shapes.size());
  for (const ShapeHandle handle : shapes) {
    const auto [shape, pose] = world.Describe(handle)->shape;
    if (const auto* box = std::get_if<BoxShape>(&shape)) {
      faces.AddBox(box->half_extents, pose);
    } else if (std::holds_alternative<GroundShape>(shape)) {
      faces.AddFace({-3, -3, 0}, {13, 0, 0}, {0, 13, 0}, 12);
    } else {
      meshed.AddBody(shape, pose);
    }
  }
  faces.RoundToFloats();
  meshed.AddBody(faces.Shape());
  return meshed;
}

}  // namespace

RandomWorld::RandomWorld(const Profile& profile, RandomStream& random, bool as_mesh) {
  all.AddBody(GroundShape{});
  floors.AddBody(GroundShape{});
  for (int count = random.Between(1, 2); count > 0; --count) {
    FeatureBuilder builder(*this, profile, random);
    switch (random.Below(5)) {
      case 0:
        builder.Passage(random.Uniform(0.001, 0.4));
        break;
      case 1:
        builder.Passage(random.Uniform(0.4, 2.5));
        break;
      case 2:
        builder.Stair();
        break;
      case 3:
        builder.Ramp();
        break;
      default:
        builder.Beam();
    }
    for (int pieces = random.Between(0, 6); pieces > 0; --pieces) builder.Clutter();
  }
  if (as_mesh) all = WithBoxesAsMesh(all);
  all.ClearChanges();
}

std::vector<std::vector<Vec3>> SampleRegions(const RandomWorld& world, const Profile& profile,
                                             double margin, size_t count, RandomStream& random) {
  FineFlood flood(world, profile, margin);
  std::vector<std::vector<Vec3>> regions;
  FineFlood::kGrid.all().ForEach([&](Cell point) {
    std::vector<Vec3> region = flood.TakeRegion(point);
    if (region.empty()) return;
    random.Shuffle(region);
    region.resize(std::min(region.size(), count));
    regions.push_back(std::move(region));
  });
  return regions;
}

}  // namespace foothold::nav
