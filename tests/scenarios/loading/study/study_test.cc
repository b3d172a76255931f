#include "scenarios/loading/study/study.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kOpenFloor =
    "world { grid { open { columns: 6 rows: 4 } } }\ncrowds { count: 2 }\n";

class StudyFile : public testing::Test {
 protected:
  StudyFile() { folder_.Write("a.txtpb", kOpenFloor); }

  // `text` begins on line 2.
  Result<Study> Load(const std::string& text) const {
    return LoadStudy(folder_.Write("s.txtpb", "scenarios { file: 'a.txtpb' }\n" + text));
  }

  // Of the study, or else of its first condition that has one.
  std::string Complaint(const std::string& text) const {
    const Result<Study> study = Load(text);
    if (!study.ok()) return study.error().ToString();
    for (const Study::Condition& condition : study->conditions) {
      const Result<Scenario> scenario = ResolveScenario(*study, condition);
      if (!scenario.ok()) return scenario.error().ToString();
    }
    return "none";
  }

  ScratchFolder folder_;
};

TEST_F(StudyFile, CrossesFactorsAndLeavesOutExclusions) {
  const Study study = *Load(R"(
      scenarios { file: 'a.txtpb' name: 'b' }
      factors { name: 'n' field: 'crowds[0].count' numbers: [1, 2, 3] }
      factors { name: 'r' field: 'navigation.response' values: ['REPLAN', 'REPAIR'] }
      exclude { level: ['n=1', 'n=2', 'r=REPAIR'] }
      exclude { scenario: 'b' level: 'n=3' })");
  std::vector<std::string> conditions;
  conditions.reserve(study.conditions.size());
  for (const auto& condition : study.conditions)
    conditions.push_back(ConditionInWords(study, condition));
  EXPECT_THAT(conditions, ElementsAre("a, n=1, r=REPLAN", "a, n=2, r=REPLAN", "a, n=3, r=REPLAN",
                                      "a, n=3, r=REPAIR", "b, n=1, r=REPLAN", "b, n=2, r=REPLAN"));
  const v1::Scenario spec = ResolveScenario(study, study.conditions[3])->spec;
  EXPECT_EQ(spec.crowds(0).count(), 3);
  EXPECT_EQ(spec.navigation().response(), v1::Navigation::REPAIR);
}

TEST_F(StudyFile, AppliesTheStudysSettingsThenTheScenariosThenTheFactors) {
  const Study study = *Load(R"(
      set: ['max_ticks=10', 'tick_rate_hz=10', 'warmup_ticks=1']
      scenarios { file: 'a.txtpb' name: 'b' set: ['max_ticks=20', 'tick_rate_hz=20'] }
      factors { name: 'load' levels { name: 'as is' }
                levels { name: 'busy' set: ['max_ticks=30', 'churn.obstacles_per_second=2'] } })");
  const auto values = [&](size_t condition) {
    const v1::Scenario spec = ResolveScenario(study, study.conditions[condition])->spec;
    return std::vector<double>{1.0 * spec.warmup_ticks(), 1.0 * spec.tick_rate_hz(),
                               1.0 * spec.max_ticks(), spec.churn().obstacles_per_second()};
  };
  EXPECT_THAT(values(0), ElementsAre(1, 10, 10, 0));
  EXPECT_THAT(values(2), ElementsAre(1, 20, 20, 0));
  EXPECT_THAT(values(3), ElementsAre(1, 20, 30, 2));
}

TEST_F(StudyFile, FindsEachFileBesideTheOneThatNamesIt) {
  folder_.Write("library/floor.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
  folder_.Write("library/b.txtpb", "world { grid { file: 'floor.map' } }");
  folder_.Write("studies/floor.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
  const Study study = *LoadStudy(folder_.Write("studies/s.txtpb", R"(
      scenarios { file: '../library/b.txtpb' }
      factors { name: 'map' levels { name: 'own' }
                levels { name: 'other' set: 'world.grid.file=floor.map' } })"));
  EXPECT_EQ(ResolveScenario(study, study.conditions[0])->drawn_grid->columns, 2);
  const Scenario other = *ResolveScenario(study, study.conditions[1]);
  EXPECT_EQ(other.drawn_grid->columns, 3);
  EXPECT_THAT(CanonicalText(other), HasSubstr("file: \"../studies/floor.map\""));
}

TEST_F(StudyFile, ReadsTheSameFromTextJsonAndBinary) {
  const Study study = *Load("factors { field: 'max_ticks' numbers: [5, 6] } first_seed: 0");
  const std::string canonical = CanonicalText(study);
  EXPECT_THAT(canonical, HasSubstr("\nseeds: 10\nfirst_seed: 0\n"));
  v1::Study spec = study.spec;
  spec.mutable_scenarios(0)->set_file("a.txtpb");
  for (const auto& file :
       {folder_.Write("again.txtpb", canonical), folder_.Write("s.binpb", spec.SerializeAsString()),
        folder_.Write("s.json", R"({"scenarios": [{"file": "a.txtpb"}], "firstSeed": "0",
                                    "factors": [{"field": ["max_ticks"], "numbers": [5, 6]}]})")}) {
    EXPECT_TRUE(IsStudyFile(file)) << file;
    EXPECT_EQ(CanonicalText(*LoadStudy(file)), canonical) << file;
  }
}

TEST_F(StudyFile, IsToldFromAScenario) {
  EXPECT_TRUE(IsStudyFile(folder_.Write("x.txtpb", "name: 'x' scenarois { file: 'a.txtpb' }")));
  EXPECT_FALSE(IsStudyFile(folder_.Write("x.txtpb", "seed: 3")));
  EXPECT_FALSE(IsStudyFile(folder_.Write("x.txtpb", "seed: -3")));
  EXPECT_FALSE(IsStudyFile(folder_.Write("x.json", R"({"seed": "three"})")));
  EXPECT_TRUE(IsStudyFile(folder_.Write("x.txtpb", "seeds: -3")));
  EXPECT_FALSE(IsStudyFile(folder_.Write("x.txtpb", "name: 'x' wrold {}")));
  EXPECT_FALSE(IsStudyFile(folder_.Write("x.txtpb", "nmae: 'x'")));
  EXPECT_EQ(LoadStudy(folder_.path() / "a.txtpb").error().code, "study.is_a_scenario");
}

TEST_F(StudyFile, NamesThePlaceAndCauseOfAMistake) {
  const std::string workers = "factors { field: 'navigation.workers' numbers: [1, 2] ";
  const std::string ticks = "factors { field: 'max_ticks' numbers: [1, 2] ";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"factros {}", "s.txtpb:2: unknown field 'factros'; did you mean 'factors'?"},
      {"scenarios { file: 'aa.txtpb' }", "did you mean 'a.txtpb'?"},
      {"scenarios { file: 'a.txtpb' }", "s.txtpb:2: scenarios[1]: another scenario is named 'a'"},
      {"scenarios {}", "needs a 'file'"},
      {"seeds: 0", "s.txtpb:2: seeds: must be from 1 to 100000, not 0"},
      {"first_seed: 18446744073709551615", "past the largest"},
      {"set: 'max_ticks'", "s.txtpb:2: set[0]: expected FIELD=VALUE"},
      {"set: 'seed=4'", "use the study's 'first_seed'"},
      {"set: 'navigation.strategy=cell'", "use the study's 'strategies'"},
      {"factors { field: 'crowds[0].cuont' numbers: 1 }",
       "s.txtpb:2: factors[0].field[0]: crowds[0].cuont=1: crowds[0]: in a, crowds[0].cuont=1: "
       "unknown field 'cuont'; did you mean 'count'?"},
      {"factors { name: 't' field: 'max_ticks' numbers: [5, 0] }",
       "s.txtpb:2: factors[0].field[0]: max_ticks=0: in a, t=0: must be from 1"},
      {"factors { field: 'max_ticks' }", "needs a 'field' with 'numbers' or 'values'"},
      {"factors { field: 'max_ticks' numbers: [1, 1.0] }", "has the level '1' twice"},
      {"factors { field: 'max_ticks' numbers: nan }", "must be a finite number"},
      {ticks + "values: '3' }", "give either 'numbers' or 'values'"},
      {"factors { levels { name: 'x' } }", "factors[0]: needs a 'name'"},
      {ticks + "} " + ticks + "}", "another factor is named 'max_ticks' too"},
      {ticks + "} " + ticks + "name: 'b' }", "would undo the factor 'max_ticks'"},
      {"factors { field: 'churn.size_m' numbers: 1 } factors { field: 'churn' values: '{}' }",
       "would undo the factor 'churn.size_m'"},
      {ticks + "} exclude { level: 'max_tick=1' }", "did you mean 'max_ticks=1'?"},
      {"exclude { scenario: 'a' }", "excludes every condition"},
      {"exclude {}", "needs a 'scenario' or a 'level'"},
      {workers + "tuned: true }", "must be at least 1, since a factor is tuned"},
      {"factors { field: 'crowds[0].count' numbers: [8, 2] tuned: true } tuning_seeds: 2",
       "factors[0].field[0]: 'crowds[0].count' cannot be tuned"},
      {"factors { name: 'x' levels { name: 'a' set: 'navigation.ghost_agents=true' } tuned: true } "
       "tuning_seeds: 2",
       "'navigation.ghost_agents' cannot be tuned"},
      {"tuning_seeds: 2", "no factor has 'tuned: true'"},
      {workers + "tuned: true } tuning_seeds: 2 first_tuning_seed: 10",
       "the tuning seeds, 10 to 11, overlap the reported seeds, 1 to 10"},
      {workers + "tuned: true } tuning_seeds: 2 first_tuning_seed: 0", "overlap"},
      {workers + "tuned: true } tuning_seeds: 2 first_tuning_seed: 11", "none"},
  };
  for (const auto& [text, complaint] : cases)
    EXPECT_THAT(Complaint(text), HasSubstr(complaint)) << text;
}

TEST_F(StudyFile, RefusesTooManyConditionsBeforeMakingThem) {
  std::string text;
  for (int i = 0; i < 30; ++i)
    text += "factors { field: 'events[" + std::to_string(i) + "].tick' numbers: [1, 2, 3, 4, 5] }";
  EXPECT_THAT(Complaint(text), HasSubstr("exceeds the limit of 100,000 conditions"));
}

}  // namespace
}  // namespace foothold::scenarios
