// The oracle and the audit of contact, over links that a fake driver crosses.
#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <vector>

#include "foothold/nav/registry.h"
#include "runtime/core/random.h"
#include "sim/oracle/contact_audit.h"
#include "sim/oracle/oracle.h"
#include "tests/runtime/nav/test_links.h"

namespace foothold::sim {
namespace {

using nav::AgentId;
using nav::Terrace;

// Every strategy shadows the terrace's agents, which must all have been sent.
class Watched {
 public:
  Watched(Terrace& terrace, bool solid)
      : terrace_(terrace),
        oracle_(terrace.map, terrace.map, terrace.navigator.roster(), registry_.all().size(), 0),
        contacts_(terrace.world, terrace.navigator.roster(), solid) {
    terrace.navigator.AddObserver(oracle_);
    for (const nav::StrategyInfo& info : registry_.all())
      terrace.navigator.AddObserver(*shadows_.emplace_back(info.Make(terrace.map, 1.0 / 60)));
  }

  void Step() {
    const nav::Observation seen = {terrace_.now++, terrace_.UpdateMap(),
                                   terrace_.navigator.roster().journeys()};
    oracle_.Update(seen.tick, seen.changes, seen.changes);
    for (size_t i = 0; i < shadows_.size(); ++i) oracle_.Score(i, shadows_[i]->Detect(seen));
    terrace_.navigator.Update(seen.tick, seen.changes);
    oracle_.NoteProgress();
    contacts_.Inspect();
  }
  void Finish(Tick most_ticks) {
    while (!terrace_.AllArrived() && terrace_.now < most_ticks) Step();
    EXPECT_TRUE(terrace_.AllArrived());
    EXPECT_EQ(contacts_.collisions(), 0);
    EXPECT_EQ(oracle_.stale_paths(), 0);
    for (const nav::StrategyInfo& info : registry_.all()) {
      if (info.sound)
        EXPECT_EQ(score(info.name).detected_at_once, score(info.name).episodes) << info.name;
    }
  }
  const DetectionScore& score(const std::string& name) const {
    const auto& all = registry_.all();
    return oracle_.score(std::ranges::find(all, name, &nav::StrategyInfo::name) - all.begin());
  }

 private:
  Terrace& terrace_;
  nav::StrategyRegistry registry_;
  Oracle oracle_;
  ContactAudit contacts_;
  std::vector<std::unique_ptr<nav::Strategy>> shadows_;
};

TEST(LinkEpisodes, OpenForALinkThatIsUsedAndForNoOther) {
  Terrace terrace({}, "none");
  for (const int row : {10, 11}) terrace.AddLadder(row);
  terrace.Send({2.25, 5.25, 0}, {17.25, 5.25, 2});
  Watched watched(terrace, /*solid=*/true);
  watched.Step();
  terrace.editor.SetLink(terrace.Ladder(11, /*up=*/true, 2));
  terrace.editor.SetLink(terrace.Ladder(10, /*up=*/false, 2));
  terrace.editor.SetLink(terrace.Ladder(10, /*up=*/true, 1, /*profile=*/1));
  watched.Step();
  EXPECT_EQ(watched.score("cell").false_alarms, 1);

  for (const uint64_t generation : {2, 1, 3}) {  // It breaks, heals and breaks.
    terrace.editor.SetLink(terrace.Ladder(10, /*up=*/true, generation));
    watched.Step();
  }
  watched.Finish(1000);
  EXPECT_EQ(watched.score("corridor").episodes, 2);
  EXPECT_EQ(watched.score("corridor").broken_links, 2);
  EXPECT_EQ(watched.score("corridor").false_alarms, 0);
  EXPECT_EQ(watched.score("centerline").detected_at_once, 2);
  EXPECT_EQ(watched.score("none").lapsed, 1);
  EXPECT_EQ(watched.score("none").missed, 1);
}

TEST(LinkTraffic, PassesBothWaysOnOneLadder) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "both ways");
    Terrace terrace;
    terrace.AddLadder(random.Between(1, 18));
    for (int i = 0; i < 8; ++i) {
      terrace.Send({random.Uniform(5, 9.5), 1.0 + i, 0}, {18, 1.0 + i, 2});
      terrace.Send({random.Uniform(10.5, 15), 1.0 + i, 2}, {2, 1.0 + i, 0});
    }
    // Each of the 16 is on the ladder for 72 ticks.
    Watched(terrace, /*solid=*/true).Finish(3000);
    EXPECT_EQ(terrace.navigator.link_counts().crossed, 16);
  }
}

void Meddle(Terrace& terrace, RandomStream& random) {
  const auto id = static_cast<AgentId>(random.Below(terrace.navigator.roster().size()));
  const nav::Link link =
      terrace.Ladder(2 + 5 * random.Between(0, 3), random.Chance(0.5), random.Between(1, 2));
  switch (random.Below(8)) {
    case 0:
      if (terrace.driver.carries(id)) terrace.driver.Shake(id);
      return;
    case 1:
      return terrace.navigator.SetGoal(
          id, random.Chance(0.5) ? Vec3{2, 1.0 + id, 0} : Vec3{18, 1.0 + id, 2});
    case 2:
    case 3:
      return terrace.editor.RemoveLink(link.from.cell, link.ref.id);
    default:
      return terrace.editor.SetLink(link);
  }
}

TEST(LinkEpisodes, AreDetectedAtOnceBySoundStrategiesWhateverHappens) {
  const nav::StrategyRegistry registry;
  int64_t episodes = 0;
  int64_t falls = 0;
  for (uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, "changing links");
    const nav::Settings settings = {
        .budget = {.min_latency_ticks = Tick{random.Between(0, 1)} * random.Between(1, 40)},
        .response = static_cast<nav::Response>(random.Below(3)),
        .merge_radius = random.Between(0, 1) * 3.0,
        .solid_agents = random.Chance(0.6)};
    Terrace terrace(settings, registry.all()[random.Below(registry.all().size())].name,
                    nav::Planners()[seed % nav::Planners().size()].name);
    for (int i = 0; i < 8; ++i) terrace.Send({random.Uniform(5, 9), 1.0 + i, 0}, {18, 1.0 + i, 2});
    Watched watched(terrace, settings.solid_agents);
    for (int tick = 0; tick < 600; ++tick) {
      if (random.Chance(0.2)) Meddle(terrace, random);
      watched.Step();
    }
    terrace.AddLadder(7);
    watched.Finish(6000);
    EXPECT_EQ(watched.score("corridor").false_alarms, 0);
    episodes += watched.score("corridor").broken_links;
    falls += terrace.navigator.link_counts().failed;
  }
  EXPECT_GT(episodes, 500);
  EXPECT_GT(falls, 20);
}

}  // namespace
}  // namespace foothold::sim
