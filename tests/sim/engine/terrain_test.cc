// In a still world, the mover walks and the guard passes what the map calls clear.
#include <gmock/gmock.h>

#include <cmath>
#include <format>
#include <string>
#include <utility>

#include "foothold/core/math.h"
#include "foothold/core/vec.h"
#include "foothold/geometry/pose.h"
#include "runtime/core/random.h"
#include "tests/sim/engine/run_text.h"

namespace foothold::sim {
namespace {

enum class Feature { kRamp, kStairs, kTiltedBoxes, kRoundThings };

// A 16 m square with features in the middle, written to the millimetre as a person would.
class Terrain {
 public:
  // No box or round thing reaches above `highest`.
  Terrain(int seed, double cell_size, double highest)
      : random_(seed, "terrain"), cell_size_(cell_size), highest_(highest) {}

  void Add(Feature feature) {
    switch (feature) {
      case Feature::kRamp:
        return AddRamp();
      case Feature::kStairs:
        return AddStairs();
      case Feature::kTiltedBoxes:
        for (int i = 0; i < 6; ++i) AddTiltedBox();
        return;
      case Feature::kRoundThings:
        for (int i = 0; i < 6; ++i) AddRoundThing();
        return;
    }
  }

  // Adds agents that cross from side to side, and returns the scenario.
  std::string Crossed() {
    for (int i = 0; i < 3; ++i) {
      const Vec3 start = {1.5, random_.Uniform(4, 12), 0};
      AddTripsBetween(start, {14.5, random_.Uniform(4, 12), 0});
    }
    return std::format(
        "max_ticks: 900 navigation {{ ghost_agents: true }}\n"
        "profiles {{ name: 'p' radius: {:.2f} speed: 3 }}\n"
        "world {{ grid {{ open {{ columns: {} rows: {} }} cell_size: {} }}\n{}}}\n{}",
        random_.Uniform(0.2, 0.4), 16 / cell_size_, 16 / cell_size_, cell_size_, bodies_, agents_);
  }

 private:
  static std::string Text(const Vec3& v) {
    return std::format("{{ x: {:.3f} y: {:.3f} z: {:.3f} }}", v.x, v.y, v.z);
  }

  void AddBody(const std::string& shape, const Vec3& position, int yaw, int pitch = 0,
               int roll = 0) {
    bodies_ += std::format(
        "bodies {{ name: 'b{}' {} position {} yaw_degrees: {} pitch_degrees: {} "
        "roll_degrees: {} }}\n",
        names_++, shape, Text(position), yaw, pitch, roll);
  }

  void AddTripsBetween(const Vec3& a, const Vec3& b) {
    for (const auto& [start, goal] : {std::pair(a, b), std::pair(b, a)}) {
      agents_ += std::format("agents {{ name: 'a{}' profile: 'p' start {} goal {} }}\n", names_++,
                             Text(start), Text(goal));
    }
  }

  int AnyYaw() {
    return random_.Chance(0.5) ? 90 * random_.Between(0, 3) : random_.Between(0, 359);
  }
  Vec3 AnyPlace() { return {random_.Uniform(4, 12), random_.Uniform(4, 12), 0}; }

  // Returns the frame of its near edge. The way up lies along -X.
  Pose AddLanding(double height, int yaw) {
    const Pose edge = {{random_.Uniform(7.5, 8.5), random_.Uniform(7.5, 8.5), 0},
                       Quat::FromYaw(Radians(yaw))};
    AddBody("box " + Text({3, 4, height}), ToWorld(edge, {1.5, 0, height / 2}), yaw);
    AddTripsBetween(ToWorld(edge, {-6.5, 0, 0}), ToWorld(edge, {1.5, 0, height}));
    return edge;
  }

  void AddRamp() {
    const int yaw = AnyYaw();
    const int degrees = random_.Between(12, 40);
    const double height = random_.Uniform(0.4, 1);
    const double length = height / Sin(Radians(degrees));
    const Pose top = AddLanding(height, yaw) *
                     Pose{{0, 0, height}, Quat::FromYawPitchRoll(0, -Radians(degrees), 0)};
    AddBody("box " + Text({length, 4, 0.2}), ToWorld(top, {-length / 2, 0, -0.1}), yaw, -degrees);
  }

  void AddStairs() {
    const int yaw = AnyYaw();
    const int steps = random_.Between(2, 4);
    const double rise = random_.Uniform(0.1, 0.3);
    const double tread = cell_size_ * random_.Uniform(1, 1.5);
    const Pose edge = AddLanding(rise * steps, yaw);
    for (int i = 1; i < steps; ++i) {
      const double height = rise * (steps - i);
      AddBody("box " + Text({tread, 4, height}), ToWorld(edge, {tread * (0.5 - i), 0, height / 2}),
              yaw);
    }
  }

  void AddTiltedBox() {
    const Vec3 size = {random_.Uniform(0.1, 1), random_.Uniform(0.3, 2.5),
                       random_.Uniform(0.05, 0.3)};
    const int pitch = random_.Between(-60, 60);
    const int roll = random_.Chance(0.5) ? 0 : random_.Between(-20, 20);
    const Vec3 up =
        Rotate(Inverse(Quat::FromYawPitchRoll(0, Radians(pitch), Radians(roll))), {0, 0, 1});
    const double half_height =
        (std::abs(up.x) * size.x + std::abs(up.y) * size.y + std::abs(up.z) * size.z) / 2;
    const Vec3 position = AnyPlace() + Vec3{0, 0, random_.Uniform(0.05, highest_) - half_height};
    AddBody("box " + Text(size), position, AnyYaw(), pitch, roll);
  }

  // A ball, a log or a stump. It may be partly buried.
  void AddRoundThing() {
    const double top = random_.Uniform(0.05, highest_);
    const double radius = top * random_.Uniform(0.5, 1.5);
    const Vec3 centre = AnyPlace() + Vec3{0, 0, top - radius};
    const int kind = random_.Between(0, 2);
    if (kind == 0) return AddBody(std::format("sphere_radius: {:.3f}", radius), centre, 0);
    AddBody(std::format("cylinder {{ radius: {:.3f} height: {:.3f} }}", radius,
                        kind == 1 ? 2 : 2 * radius),
            centre, AnyYaw(), kind == 1 ? 90 : 0);
  }

  RandomStream random_;
  double cell_size_;
  double highest_;
  int names_ = 0;
  std::string bodies_;
  std::string agents_;
};

double Mishaps(const reports::RunResult& run) {
  return Get(run, "guard_stops") + Get(run, "collisions") + Get(run, "replans");
}

TEST(Terrain, WhatTheMapCallsClearIsWalkedWithoutMishap) {
  constexpr int kSeeds = 20;
  constexpr double kWithinAStep = 0.345;
  double agents = 0;
  double arrived = 0;
  for (const Feature feature :
       {Feature::kRamp, Feature::kStairs, Feature::kTiltedBoxes, Feature::kRoundThings}) {
    for (const double cell_size : {0.25, 1.0}) {
      for (int seed = 0; seed < kSeeds; ++seed) {
        Terrain terrain(seed, cell_size, kWithinAStep);
        terrain.Add(feature);
        const std::string text = terrain.Crossed();
        const reports::RunResult run = RunText(text);
        EXPECT_EQ(Mishaps(run), 0) << text;
        agents += static_cast<double>(run.agents.size());
        arrived += Get(run, "arrived");
      }
    }
  }
  // To refuse everything would be no mishap either. Coarse cells do hide a few ramps.
  EXPECT_GT(arrived, 0.98 * agents);
}

TEST(Terrain, ClutterIsNotMistakenForAStair) {
  for (int seed = 0; seed < 60; ++seed) {
    Terrain terrain(seed, seed % 3 == 0 ? 1 : 0.25, 0.45);
    terrain.Add(seed % 2 == 0 ? Feature::kRamp : Feature::kStairs);
    terrain.Add(seed % 4 < 2 ? Feature::kTiltedBoxes : Feature::kRoundThings);
    const std::string text = terrain.Crossed();
    EXPECT_EQ(Mishaps(RunText(text)), 0) << text;
  }
}

}  // namespace
}  // namespace foothold::sim
