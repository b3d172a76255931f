// A survey of random levels, against the searches and the link finder themselves.
#include <gmock/gmock.h>

#include "runtime/core/random.h"
#include "scenarios/scenario.h"
#include "sim/inspect/profile_survey.h"
#include "tests/sim/inspect/inspecting.h"

namespace foothold::sim {
namespace {

class Surveying : public Inspecting {
 protected:
  void BuildClutter(RandomStream& random) {
    std::string bodies;
    for (int i = 0; i < 7; ++i) {
      const Vec3 corner = {random.Uniform(0, 10), random.Uniform(0, 6), 0};
      const Vec3 size = {random.Uniform(0.3, 4), random.Uniform(1, 4), random.Uniform(0.2, 4.5)};
      bodies += Box(std::format("box{}", i), corner, corner + size,
                    std::format("yaw_degrees: {}", random.Chance(0.5) ? 0 : random.Uniform(0, 90)));
    }
    Level(bodies + Box("pad", {-1, -1, 5.9}, {1.5, 1.5, 6}),
          R"(profiles { name: "climber" climbing {} } profiles { name: "walker" max_drop: 1 }
             agents { name: "a" profile: "climber" start { x: 0.5 y: 0.5 z: 6 } goal { x: 1 y: 1 z: 6 } }
             agents { name: "b" profile: "walker" start { x: 1.15 y: 1.15 z: 6 } })");
    simulation.reset();
    scenario = *scenarios::LoadScenario(Path("level.txtpb"));
    simulation = *Simulation::Create(*scenario, RunOptions::Of(scenario->spec));
  }

  std::optional<scenarios::Scenario> scenario;
  std::unique_ptr<Simulation> simulation;
};

TEST_F(Surveying, JoinsTheRegionsThatASearchJoins) {
  std::array<int, 2> answers = {};
  for (uint64_t seed = 0; seed < 12; ++seed) {
    RandomStream random(seed, "regions");
    BuildClutter(random);
    for (const char* profile : {"climber", "walker"}) {
      const Subject subject(*simulation, profile);
      const ProfileSurvey survey(subject);
      const std::vector<reports::RegionRecord>& regions = survey.report().regions;
      for (size_t from = 0; from < regions.size(); ++from) {
        const std::vector<bool> reached = survey.regions().ReachedFrom(static_cast<int>(from + 1));
        for (size_t to = 0; to < regions.size(); ++to) {
          const bool found = simulation->world()
                                 .navigation()
                                 .FindPath(subject.id(), regions[from].point, regions[to].point)
                                 .ok();
          EXPECT_EQ(reached[to + 1], found) << seed << " " << profile << " " << from << " " << to;
          answers.at(found ? 1 : 0) += from != to ? 1 : 0;
        }
      }
    }
  }
  EXPECT_THAT(answers, testing::Each(testing::Gt(50)));
}

TEST_F(Surveying, GivesHeightsThatTheShapesHaveAndLimitsThatTheyExceed) {
  int checked = 0;
  for (uint64_t seed = 0; seed < 12; ++seed) {
    RandomStream random(seed, "refusals");
    BuildClutter(random);
    const Subject subject(*simulation, "climber");
    const ProfileSurvey survey(subject);
    for (const reports::RefusedRecord& refused : survey.report().refused) {
      const reports::ReasonRecord& reason = refused.reasons.front();
      if (reason.code != "too_high") continue;
      SCOPED_TRACE(testing::Message() << seed << " " << refused.body << " " << refused.text);
      const auto body =
          std::ranges::find(scenario->spec.world().bodies(), refused.body, &v1::Body::name);
      ASSERT_NE(body, scenario->spec.world().bodies().end());
      const double top = body->position().z() + body->box().z() / 2;
      EXPECT_NEAR(*reason.measured, top - refused.places[0].from.z, 0.002);
      EXPECT_GT(*reason.measured, *reason.limit);
      ++checked;
    }
  }
  EXPECT_GT(checked, 30);
}

TEST_F(Inspecting, SaysTheSameOfAProfileThatNoAgentUses) {
  const std::string bodies = Box("block", {6, 2, 0}, {9, 6, 2.3}, "yaw_degrees: 20");
  Level(bodies);
  const nlohmann::json unused = Report();
  Level(bodies,
        R"(profiles { name: "climber" climbing {} } agents { name: "w" start { x: 1 y: 1 } })");
  const nlohmann::json beside_another = Report({"--profile", "climber"});
  Level(bodies, R"(profiles { name: "climber" climbing {} }
                   agents { name: "a" profile: "climber" start { x: 1 y: 1 } goal { x: 7.5 y: 4 z: 2.3 } })");
  const nlohmann::json used = Report();
  for (const char* list : {"regions", "joins", "links", "refused"}) {
    EXPECT_EQ(used[list], unused[list]);
    EXPECT_EQ(used[list], beside_another[list]);
  }
  EXPECT_GT(used["links"].size(), 10);
  EXPECT_EQ(used["agents"][0]["path"].back()["z"], 2.3);
}

}  // namespace
}  // namespace foothold::sim
