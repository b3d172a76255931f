// Links that are found from geometry alone.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "runtime/core/random.h"
#include "tests/runtime/climbing/mesh_of_boxes.h"
#include "tests/runtime/links/gym.h"

namespace foothold::links {
namespace {

using testing::IsEmpty;

constexpr Vec3 kWest = {2, 6, 0};

Aabb Platform(double height) { return {{6, 0, 0}, {12, 12, height}}; }

climbing::Action& ActionNamed(climbing::Profile& profile, const std::string& id) {
  return *std::ranges::find(profile.actions, id, &climbing::Action::id);
}

BodyHandle AddClutter(Gym& gym, RandomStream& random) {
  const double height = random.Uniform(0.2, 2.6);
  const Vec3 centre = {random.Uniform(1, 11), random.Uniform(1, 11), height / 2};
  if (random.Chance(0.15))
    return gym.world.AddBody(CylinderShape{random.Uniform(0.2, 1.5), height / 2}, {centre});
  const double yaw = random.Chance(0.5) ? 0 : random.Uniform(0, kPi);
  const double pitch = random.Chance(0.8) ? 0 : random.Uniform(-0.3, 0.3);
  return gym.world.AddBody(
      BoxShape{{random.Uniform(0.05, 1.5), random.Uniform(0.5, 2), height / 2}},
      {centre, Quat::FromYawPitchRoll(yaw, pitch, 0)});
}

TEST(EdgeLinks, LeadOverWallsAndOnAndOffPlatforms) {
  for (const double cell_size : {0.1, 0.25, 0.5, 1.0}) {
    SCOPED_TRACE(cell_size);
    Gym gym({.cell_size = cell_size});
    const BodyHandle wall = gym.AddBox({{6.6, 0, 0}, {6.8, 12, 0.9}});
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 0}), "vault");
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 0}, /*profile=*/1), "no path");
    gym.world.RemoveBody(wall);

    const BodyHandle low = gym.AddBox(Platform(1.5));
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 1.5}), "mantle");
    EXPECT_EQ(gym.Trip({10, 6, 1.5}, kWest), "") << "it jumps down";
    gym.world.RemoveBody(low);

    gym.AddBox(Platform(2.4));
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 2.4}), "ledge_grab climb_up");
    EXPECT_EQ(gym.Trip({10, 6, 2.4}, kWest), "ledge_grab") << "it climbs down";
    gym.AddBox(Platform(3));
    EXPECT_EQ(gym.Trip({10, 6, 3}, kWest), "no path");
  }
}

// A box whose near face passes the middle of the gym, `offset` farther along `degrees`.
void AddTurnedBox(Gym& gym, double degrees, double offset, double depth, double height) {
  const Pose middle = {{6, 6, 0}, Quat::FromYaw(Radians(degrees))};
  gym.world.AddBody(BoxShape{{depth / 2, 10, height / 2}},
                    middle * Pose{{offset + depth / 2, 0, height / 2}});
}

Vec3 FromTheMiddle(double degrees, double distance, double z) {
  return WithZ(Vec2{6, 6} + Vec2{Cos(Radians(degrees)), Sin(Radians(degrees))} * distance, z);
}

TEST(EdgeLinks, CrossFencesAndPlatformsAtAnyAngleAndOffset) {
  for (const double cell_size : {0.125, 0.25, 0.5}) {
    for (const double degrees : {10.0, 26.565, 44.9, 45.0, 46.0, 135.0, 225.0, 315.0}) {
      for (const double share : {0.0, 0.25, 0.5}) {
        SCOPED_TRACE(testing::Message() << cell_size << " " << degrees << " " << share);
        const Vec3 before = FromTheMiddle(degrees, -2, 0);
        Gym fenced({.cell_size = cell_size});
        AddTurnedBox(fenced, degrees, share * cell_size, 0.2, 0.95);
        EXPECT_EQ(fenced.Trip(before, FromTheMiddle(degrees, 3, 0)), "vault");

        Gym raised({.cell_size = cell_size});
        AddTurnedBox(raised, degrees, share * cell_size, 10, 1.5);
        EXPECT_EQ(raised.Trip(before, FromTheMiddle(degrees, 3, 1.5)), "mantle");
        EXPECT_EQ(raised.Trip(FromTheMiddle(degrees, 3, 1.5), before), "") << "it jumps down";
      }
    }
  }
}

TEST(EdgeLinks, CrossAnEdgeSquarelyAtAnyAngle) {
  for (const double degrees : {10.0, 22.5, 30.0, 45.0, 60.0, 110.0, 225.0, 290.0}) {
    SCOPED_TRACE(degrees);
    const Vec3 before = FromTheMiddle(degrees, -2, 0);
    // Along the grid, this wall would be too deep to vault.
    Gym thick;
    AddTurnedBox(thick, degrees, 0, 1.15, 0.9);
    EXPECT_EQ(thick.Trip(before, FromTheMiddle(degrees, 3, 0)), "vault");

    // In a passage 0.85 m wide, a way along the grid would meet a side wall.
    for (const double height : {1.5, 2.4}) {
      Gym narrow;
      AddTurnedBox(narrow, degrees, 0, 10, height);
      const Pose middle = {{6, 6, 0}, Quat::FromYaw(Radians(degrees))};
      for (const double side : {-1, 1})
        narrow.world.AddBody(BoxShape{{12, 5, 4}}, middle * Pose{{0, side * 5.425, 4}});
      const Vec3 top = FromTheMiddle(degrees, 3, height);
      EXPECT_EQ(narrow.Trip(before, top), height < 2 ? "mantle" : "ledge_grab climb_up");
      EXPECT_EQ(narrow.Trip(top, before), height < 2 ? "" : "ledge_grab");
      narrow.ExpectEveryLinkToWork();
    }
  }
}

// Whether a player gets onto the gym's platform who jumps at it, and then keeps trying to climb.
bool PlayerGetsUp(Gym& gym, double height) {
  climbing::Runtime player(*climbing::SharedProfile::Make(climbing::BuiltInProfile()));
  EXPECT_TRUE(player.Place(gym.world, {5.5, 6, 0}).ok());
  EXPECT_TRUE(player.Press(climbing::Command::kJump, 0).ok());
  climbing::Frame frame;
  for (Tick tick = 0; tick < 200; ++tick) {
    const climbing::Context context = {gym.world, tick};
    if (!player.ClimbUp(context).ok()) static_cast<void>(player.Begin(context, "ledge_grab"));
    EXPECT_TRUE(player.Step(context, Gym::kTickSeconds, {}, frame).ok());
    static_cast<void>(player.DrainEvents());
  }
  return frame.grounded && std::abs(frame.feet.z - height) < 0.001;
}

TEST(EdgeLinks, JumpToEveryEdgeThatAPlayerCanGrab) {
  int reached = 0;
  for (const double height : {1.85, 2.0, 2.3, 2.7, 3.0, 3.1, 3.14, 3.5}) {
    for (const double underside : {0.0, height - 0.1}) {
      SCOPED_TRACE(testing::Message() << height << " " << underside);
      Gym gym;
      gym.AddBox({{6, 0, underside}, {12, 12, height}});
      const bool possible = PlayerGetsUp(gym, height);
      reached += possible ? 1 : 0;
      EXPECT_EQ(gym.Trip(kWest, {10, 6, height}), possible ? "ledge_grab climb_up" : "no path");
      gym.ExpectEveryLinkToWork();
    }
  }
  EXPECT_EQ(reached, 12) << "it jumps 1.02 m, and grabs 2.1 m above its feet";
}

TEST(EdgeLinks, LeadOverAMeshAsOverBoxes) {
  for (const double degrees : {0.0, 20.0, 45.0, 250.0}) {
    for (const auto& [depth, height, up, down] :
         {std::tuple{0.2, 0.9, "vault", "vault"},
          {10.0, 1.5, "mantle", ""},
          {10.0, 2.4, "ledge_grab climb_up", "ledge_grab"}}) {
      SCOPED_TRACE(testing::Message() << degrees << " " << height);
      Gym gym;
      const Pose middle = {{6, 6, 0}, Quat::FromYaw(Radians(degrees))};
      gym.world.AddBody(MeshOfBoxes({middle * BoxFilling({{0, -10, 0}, {depth, 10, 0.5 + height}}),
                                     BoxFilling({{-1, -1, 0}, {13, 13, 0.5}})}));
      const Vec3 before = FromTheMiddle(degrees, -2, 0.5);
      const Vec3 beyond = FromTheMiddle(degrees, 3, depth < 1 ? 0.5 : 0.5 + height);
      EXPECT_EQ(gym.Trip(before, beyond), up);
      EXPECT_EQ(gym.Trip(beyond, before), down);
      gym.ExpectEveryLinkToWork();
    }
  }
}

TEST(EdgeLinks, LeadDownWhereverTheEdgeLiesInItsCell) {
  for (const double cell_size : {0.2, 0.25, 0.5, 1.0}) {
    for (const double share : {0.0, 0.02, 0.2, 0.35, 0.5, 0.8, 0.98}) {
      for (const double height : {1.0, 2.2}) {
        SCOPED_TRACE(testing::Message() << cell_size << " " << share << " " << height);
        Gym gym({.cell_size = cell_size});
        const double offset = share * cell_size;
        gym.AddBox({{4 + offset, 0, 0}, {8 + offset, 2, height}});
        gym.AddBox({{0, 2, 0}, {12, 3, 9}});
        for (const double x : {1.5, 10.5})
          EXPECT_EQ(gym.Trip({6.5, 1, height}, {x, 1, 0}), height > 2 ? "ledge_grab" : "") << x;
        gym.ExpectEveryLinkToWork();
      }
    }
  }
}

TEST(EdgeLinks, AreAboutAMetreApartAndMissNoNarrowOpening) {
  Gym gym;
  gym.AddBox(Platform(1.5));
  gym.UpdateMap();
  EXPECT_EQ(gym.Links().size(), 2 * 12);
  for (const double y : {5.0, 5.25, 5.5, 5.75}) {
    const std::array walls = {gym.AddBox({{6, 0, 0}, {7, y, 5}}),
                              gym.AddBox({{6, y + 0.75, 0}, {7, 12, 5}})};
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 1.5}), "mantle") << y;
    for (const BodyHandle wall : walls) gym.world.RemoveBody(wall);
  }
}

TEST(EdgeLinks, CostWhatCouldBeWalkedInTheirTime) {
  for (const double factor : {1.0, 20.0}) {
    Gym gym({.cost_factor = factor});
    gym.AddBox({{6, 2, 0}, {6.25, 10, 0.9}});
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 0}), factor == 1 ? "vault" : "");
    // It lands 1.23 m past the face, and walks 0.105 m back to a centre: 0.6 s and 4 ticks at 2
    // m/s.
    const nav::Link& link = *gym.map.LinksFrom({22, 25}).front();
    EXPECT_NEAR(link.cost, (0.6 + 4.0 / 60) * 2 * factor, 1e-9);
  }
}

TEST(EdgeLinks, UseOnlyActionsThatMayBeBegun) {
  climbing::Profile needs_clip = climbing::BuiltInProfile();
  ActionNamed(needs_clip, "mantle").required_notifies = {"land"};
  climbing::Profile needs_gloves = climbing::BuiltInProfile();
  ActionNamed(needs_gloves, "mantle").required_condition_tags = {"gloves"};
  climbing::Profile exhausting = climbing::BuiltInProfile();
  exhausting.stamina_policy = climbing::StaminaPolicy::kUseIfPresent;
  ActionNamed(exhausting, "mantle").stamina_cost = 101;
  climbing::Profile denied = climbing::BuiltInProfile();
  denied.default_action_ids = {"vault"};
  for (const climbing::Profile& definitions : {needs_clip, needs_gloves, exhausting, denied}) {
    Gym gym({.definitions = definitions});
    gym.AddBox(Platform(1.5));
    EXPECT_EQ(gym.Trip(kWest, {10, 6, 1.5}), "no path");
  }
}

TEST(EdgeLinks, DependOnTheirBodyAndTheDefinitionsAndOnNothingElse) {
  Gym gym;
  const BodyHandle platform = gym.AddBox(Platform(1.5));
  gym.UpdateMap();
  const auto survivors = [&, links = gym.Links()] {
    gym.UpdateMap();
    return std::ranges::count_if(links, [&](const nav::Link& link) {
      return gym.map.FindLink(link.course.front(), link.ref) != nullptr;
    });
  };
  gym.AddBox({{4, 2, 0}, {4.5, 8, 3}});
  EXPECT_EQ(survivors(), 24);
  // On one landing of a mantle, and beside one place to jump from.
  const BodyHandle crate = gym.AddBox({{6, 6.3, 1.5}, {6.5, 6.5, 5}});
  EXPECT_EQ(survivors(), 22);
  gym.world.RemoveBody(crate);
  EXPECT_EQ(survivors(), 24);

  gym.world.RemoveBody(platform);
  gym.AddBox(Platform(1.5));
  EXPECT_EQ(survivors(), 12) << "a jump down holds on to nothing";
  gym.Define(climbing::BuiltInProfile());
  EXPECT_EQ(survivors(), 0);
}

TEST(EdgeLinks, AreNotOfferedWhileTheirBodyMoves) {
  Gym gym;
  const BodyHandle platform = gym.AddBox(Platform(1.5));
  gym.UpdateMap();
  gym.world.SetVelocity(platform, {0, 0.5, 0}, {});
  gym.world.SetPose(platform, {{0, 0.01, 0}});
  gym.UpdateMap();
  EXPECT_THAT(gym.Links(), IsEmpty());
  gym.world.SetVelocity(platform, {}, {});
  gym.UpdateMap();
  EXPECT_EQ(gym.Links().size(), 24);
  const int64_t checks = gym.finder.checks();
  gym.UpdateMap();
  EXPECT_EQ(gym.finder.checks(), checks);
}

TEST(EdgeLinks, ThatAreOfferedWorkAndNoneIsMissingAsTheWorldChanges) {
  size_t offered = 0;
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "clutter");
    Gym gym({.cell_size = seed % 3 == 0 ? 0.5 : 0.25});
    std::vector<BodyHandle> bodies;
    for (int change = 0; change < 10; ++change) {
      if (!bodies.empty() && random.Chance(0.25)) {
        gym.world.RemoveBody(bodies[random.Below(bodies.size())]);
      } else {
        bodies.push_back(AddClutter(gym, random));
      }
      gym.UpdateMap();
    }
    gym.ExpectEveryLinkToWork();
    offered += gym.Links().size();

    // A finder that looks at everything afresh has nothing to add, change or take away.
    LinkFinder fresh(gym.world, gym.editor, Gym::kTickSeconds);
    fresh.SetAbilities({0, gym.RuntimeOf(0), {gym.world}});
    fresh.Update({});
    EXPECT_THAT(gym.editor.Commit(), IsEmpty());
  }
  EXPECT_GT(offered, 500);
}

}  // namespace
}  // namespace foothold::links
