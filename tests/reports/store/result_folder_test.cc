#include "reports/store/result_folder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <functional>
#include <string>
#include <vector>

#include "reports/format/text.h"
#include "reports/model/metric_listing.h"
#include "reports/store/csv.h"
#include "reports/store/file_system.h"
#include "reports/store/result_writer.h"
#include "runtime/core/random.h"
#include "tests/reports/sample_runs.h"
#include "tests/support/files.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Texts = std::vector<std::string>;

ComparisonRuns InventedRuns(const std::string& scenario, const Texts& strategies,
                            const std::vector<uint64_t>& seeds, RandomStream& random) {
  const auto values = [&](const std::vector<Metric>& metrics) {
    MetricValues drawn;
    for (const Metric metric : metrics) {
      if (random.Chance(0.9))
        drawn.Set(metric, random.Chance(0.8) ? static_cast<double>(random.Below(1000))
                                             : random.Uniform(-1, 1) / 3);
    }
    return drawn;
  };
  const auto run = [&](const std::string& strategy, uint64_t seed) {
    return RunResult{.scenario = scenario,
                     .strategy = strategy,
                     .seed = seed,
                     .ticks = 600,
                     .state_hash = random.Next(),
                     .metrics = values(AllMetrics())};
  };
  ComparisonRuns runs = {scenario, "About " + scenario, strategies, seeds, {}, "none"};
  runs.manifest = {"0.1.0", "0123abc", "Clang", "3.12.0", "Linux x86_64", 2, "name: " + scenario};
  runs.closed_loop.resize(strategies.size());
  runs.cpu_seconds.resize(strategies.size());
  for (const uint64_t seed : seeds) {
    runs.shadow_runs.push_back(run("none", seed));
    for (size_t i = 0; i < strategies.size(); ++i) {
      runs.closed_loop[i].push_back(run(strategies[i], seed));
      runs.cpu_seconds[i].push_back(random.Uniform(0, 1));
      runs.shadow_runs.back().shadow[strategies[i]] = values(ShadowMetrics());
    }
  }
  return runs;
}

// With one of everything that a folder can hold. `name` is part of every text.
StudyRuns InventedStudy(const std::string& name = "x") {
  RandomStream random(1, "study");
  StudyRuns study = {.name = name,
                     .description = name,
                     .resolved_study = name,
                     .factors = {{name + "_factor", {"-1", name + "_level"}, true}},
                     .baseline = 1,
                     .primary_metric = Metric("missed"),
                     .replay_page = "<p>" + name,
                     .source_digest = name,
                     .machine = name};
  for (const size_t level : {0, 1}) {
    study.conditions.push_back({name,
                                {level},
                                InventedRuns(name, {"cell", name + "2"}, {7, UINT64_MAX}, random),
                                InventedRuns(name, {"cell", name + "2"}, {100}, random)});
  }
  study.conditions[1].rerun = {{name, "--set", "a=1"}, {"cell", name + ":size=2"}, "none"};
  study.factors[0].unit = name;
  for (ComparisonRuns* runs : {&study.conditions[1].runs, &study.conditions[1].tuning}) {
    runs->notes = {{{name, "no_guard=true"}, false}, {{}, true}};
    runs->work_price = 0.25;
    runs->tick_rate_hz = 30;
  }
  ComparisonRuns& runs = study.conditions[1].runs;
  runs.scene = WarehouseScene(16, 8, 1);
  runs.closed_loop[0][0].status = RunStatus::kExpectationFailed;
  runs.closed_loop[0][0].failures = {name, "a | b", ""};
  runs.closed_loop[1][1] = {name, name + "2", UINT64_MAX, RunStatus::kTimedOut, {"too slow"}};
  runs.cpu_seconds[1][1] = 0;
  runs.shadow_runs[1] = {name, "none", UINT64_MAX, RunStatus::kCrashed, {"signal 11"}};
  return study;
}

void EachRun(StudyRuns& study, const std::function<void(RunResult&)>& visit) {
  for (Condition& condition : study.conditions) {
    for (ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      std::ranges::for_each(runs->shadow_runs, visit);
      for (std::vector<RunResult>& row : runs->closed_loop) std::ranges::for_each(row, visit);
    }
  }
}

// Everything in a study, by other means than the writer's.
std::string Dump(StudyRuns study) {
  std::string text;
  const auto add = [&](const auto&... values) { ((text += std::format("{}\n", values)), ...); };
  const auto add_all = [&](const auto& values) { std::ranges::for_each(values, add); };
  const auto add_metrics = [&](const MetricValues& values) {
    for (const Metric metric : AllMetrics()) add(values.Get(metric).value_or(-99));
  };
  add(static_cast<int>(study.kind), study.name, study.description, study.resolved_study,
      study.baseline, study.primary_metric ? study.primary_metric->index() : 0, study.replay_page,
      study.source_digest, study.machine);
  for (const Factor& factor : study.factors)
    add(factor.name, factor.tuned, factor.unit, Join(factor.levels, "/"));
  for (const Condition& condition : study.conditions) {
    add(condition.family, absl::StrJoin(condition.levels, "/"), Join(condition.rerun.scenario, "/"),
        Join(condition.rerun.strategies, "/"), condition.rerun.driver);
    for (const ComparisonRuns* runs : {&condition.runs, &condition.tuning}) {
      if (runs->seeds.empty()) continue;
      const auto& [version, commit, compiler, mujoco, platform, hash_version, scenario, inputs] =
          runs->manifest;
      add(runs->scenario, runs->description, runs->driver, Join(runs->strategies, "/"), version,
          commit, compiler, mujoco, platform, hash_version, scenario);
      add_all(runs->seeds);
      add(runs->work_price.value_or(-1), runs->tick_rate_hz.value_or(-1));
      for (const ContenderNotes& notes : runs->notes)
        add(Join(notes.differences, "/"), notes.work_is_lower_bound);
      std::ranges::for_each(runs->cpu_seconds, add_all);
      std::ranges::for_each(runs->strategy_cpu_seconds, add_all);
      const Scene& s = runs->scene;
      add(s.columns, s.rows, s.cell_size, s.origin.x, s.origin.y, s.y_up, s.tick);
      for (const Scene::Cell cell : s.cells) add(static_cast<int>(cell));
      for (const std::vector<Vec2>& path : s.paths) {
        for (const Vec2 point : path) add(path.size(), point.x, point.y);
      }
    }
  }
  EachRun(study, [&](const RunResult& run) {
    add(run.scenario, run.strategy, run.seed, static_cast<int>(run.status), run.ticks,
        run.state_hash);
    add_all(run.failures);
    add_metrics(run.metrics);
    for (const auto& [name, values] : run.shadow) {
      add(name);
      add_metrics(values);
    }
  });
  return text;
}

int MissingRuns(StudyRuns study) {
  int count = 0;
  EachRun(study, [&](const RunResult& run) { count += run.status == RunStatus::kMissing ? 1 : 0; });
  return count;
}

StudyRuns ShardOf(StudyRuns study, int shard, int shards) {
  int index = 0;
  EachRun(study, [&](RunResult& run) {
    if (index++ % shards != shard) run = {.status = RunStatus::kMissing};
  });
  if (shard != 0) study.replay_page.clear();
  if (shard != 1) study.conditions[1].runs.scene = {};
  return study;
}

class ResultFolderTest : public testing::Test {
 protected:
  using Edit = std::function<std::string(std::string)>;

  Result<StudyRuns> Edited(const std::string& name, const Edit& edit) const {
    std::vector<OutputFile> files = ResultFiles(study_);
    OutputFile& file = *std::ranges::find(files, name, &OutputFile::name);
    file.content = edit(*file.content);
    return DecodeResults(files);
  }
  static Edit Replacing(const std::string& from, const std::string& to) {
    return [=](std::string text) { return text.replace(text.find(from), from.size(), to); };
  }
  // For files whose cells hold no comma.
  static Edit OnEachRow(const std::function<void(Texts&)>& edit) {
    return [=](const std::string& text) {
      std::string edited;
      for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
        Texts cells = absl::StrSplit(line, ',');
        edit(cells);
        edited += Join(cells, ",") + '\n';
      }
      return edited;
    };
  }
  std::string Refusal(const std::string& name, const Edit& edit) const {
    const Result<StudyRuns> read = Edited(name, edit);
    return read.ok() || read.error().code != kBadResults ? "not refused" : read.error().ToString();
  }
  fs::path Store(const std::string& name, const StudyRuns& study) const {
    EXPECT_TRUE(WriteResultFolder(study, {}, scratch_.path() / name).ok());
    return scratch_.path() / name;
  }

  ScratchFolder scratch_;
  StudyRuns study_ = InventedStudy();
};

TEST_F(ResultFolderTest, AStudyComesBackExactlyWhateverItsNames) {
  for (const std::string& name : Texts{"",
                                       "<script>",
                                       "=1+1",
                                       "'=1",
                                       " -x",
                                       "a,\"b\"",
                                       "50%_\\",
                                       "\\x41",
                                       "../x",
                                       "a\r\nb",
                                       "\xff\xc3",
                                       "é\u202e",
                                       {'\0'}}) {
    const StudyRuns study = InventedStudy(name);
    EXPECT_EQ(Dump(*DecodeResults(ResultFiles(study))), Dump(study)) << name;
  }
  RandomStream random(1, "compare");
  StudyRuns compare = StudyOfComparison(InventedRuns("s", {"a"}, {1}, random));
  compare.conditions[0].runs.cpu_seconds.clear();
  EXPECT_EQ(Dump(*ReadResults(std::vector{Store("compare", compare)})), Dump(compare));
}

RC_GTEST_PROP(CsvTest, AnyBytesComeBackAndNoCellIsAFormula, ()) {
  const auto piece = rc::gen::oneOf(
      rc::gen::arbitrary<std::string>(),
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("\\x4'= |\",\n\xc3\xa9"))));
  const Texts texts = *rc::gen::container<Texts>(piece);
  std::string row = "first," + CsvListCell(texts);
  for (const std::string& text : texts) row += ',' + CsvCell(text);
  RC_ASSERT(Printable(row) == row);
  CsvReader reader(row, "");
  RC_ASSERT(*reader.Next());
  RC_ASSERT(ListOfCell(reader.cells().at(1)) == texts);
  for (size_t i = 0; i < texts.size(); ++i) {
    RC_ASSERT(TextOfCell(reader.cells().at(i + 2)) == texts[i]);
    RC_ASSERT(!reader.cells()[i + 2].starts_with('='));
    RC_ASSERT(UnescapeBytes(ValidUtf8(EscapeBytes(texts[i]))) == texts[i]);
  }
}

TEST(CsvTest, OrdinaryTextAndNegativeNumbersAreLeftAlone) {
  for (const char* text : {"-1.5", "50%_\\", "C:\\new", "it's", "é"})
    EXPECT_EQ(CsvCell(text), text);
  for (const char* text : {"-1+1", "+1", "@a", " =1", "-inf"})
    EXPECT_EQ(CsvCell(text), std::string("'") + text);
}

TEST_F(ResultFolderTest, ShardsMergeToTheWholeAndARunCountsOnce) {
  for (const int i : {0, 2}) Store(std::format("all/shard_{}_of_3", i), ShardOf(study_, i, 3));
  scratch_.Write("all/shard_1_of_3/journal", "under way");
  const fs::path all = scratch_.path() / "all";
  EXPECT_EQ(MissingRuns(*ReadResults(std::vector{all})), 6);
  const fs::path late = Store("late", ShardOf(study_, 1, 3));
  EXPECT_EQ(Dump(*ReadResults(std::vector{late, all, late})), Dump(study_));

  StudyRuns elsewhere = ShardOf(study_, 1, 3);
  elsewhere.machine = "another";
  EXPECT_EQ(ReadResults(std::vector{all, Store("elsewhere", elsewhere)})->machine, "");
}

TEST_F(ResultFolderTest, ARunThatFinishedReplacesOneThatWasCutShort) {
  StudyRuns retried = study_;
  ComparisonRuns& runs = retried.conditions[1].runs;
  runs.closed_loop[1][1] = study_.conditions[0].runs.closed_loop[1][1];
  runs.cpu_seconds[1][1] = 0.5;
  runs.shadow_runs[1] = study_.conditions[0].runs.shadow_runs[1];
  const fs::path before = Store("before", study_);
  const fs::path after = Store("after", retried);
  EXPECT_EQ(Dump(*ReadResults(std::vector{before, after})), Dump(retried));
  EXPECT_EQ(Dump(*ReadResults(std::vector{after, before})), Dump(retried));
  EXPECT_EQ(Dump(*WithStoredRuns(study_, after)), Dump(retried));
  EXPECT_EQ(Dump(*WithStoredRuns(retried, before)), Dump(retried));
  EXPECT_EQ(Dump(*ReadResults(std::vector{before})), Dump(study_));

  StudyRuns crashed = study_;
  crashed.conditions[1].runs.closed_loop[1][1].status = RunStatus::kCrashed;
  const fs::path again = Store("again", crashed);
  EXPECT_EQ(Dump(*ReadResults(std::vector{before, again})), Dump(crashed));
  EXPECT_EQ(Dump(*ReadResults(std::vector{again, before})), Dump(crashed));
}

TEST_F(ResultFolderTest, OtherStudiesBuildsAndResultsAreNotComparable) {
  const auto conflict = [&](const std::function<void(StudyRuns&)>& change) {
    StudyRuns other = study_;
    change(other);
    const Error error = ReadResults(std::vector{Store("a", study_), Store("b", other)}).error();
    EXPECT_EQ(error.code, kNotComparable);
    return error.ToString();
  };
  EXPECT_THAT(conflict([](StudyRuns& s) { s.source_digest = "new"; }), HasSubstr("source_digest"));
  EXPECT_THAT(conflict([](StudyRuns& s) { s.conditions[1].runs.manifest.resolved_scenario = ""; }),
              HasSubstr("differ in conditions"));
  EXPECT_THAT(conflict([](StudyRuns& s) { s.conditions[0].runs.closed_loop[0][0].state_hash = 1; }),
              AllOf(HasSubstr("b/runs.csv:4: "), HasSubstr("'cell' on seed 7")));
  EXPECT_THAT(ReadResults(std::vector{scratch_.path()}).error().message, HasSubstr("no results"));
}

TEST_F(ResultFolderTest, ADeletedRowIsAMissingRun) {
  const auto without_last_row = [](std::string text) {
    return text.erase(text.rfind('\n', text.size() - 2) + 1);
  };
  for (const char* name :
       {"runs.csv", "driver.csv", "shadow.csv", "timings.csv", "tuning_runs.csv"})
    EXPECT_EQ(MissingRuns(*Edited(name, without_last_row)), 1) << name;
}

TEST_F(ResultFolderTest, ACutFileIsRefusedOrHasMissingRuns) {
  study_.conditions.erase(study_.conditions.begin());
  std::vector<OutputFile> files = ResultFiles(study_);
  for (OutputFile& file : files) {
    if (!file.content || file.name == "replay.html" || file.name.starts_with("tuning")) continue;
    const std::string whole = *file.content;
    for (size_t cut = 2; cut <= whole.size(); cut += cut < 25 ? 1 : 97) {
      file.content = whole.substr(0, whole.size() - cut);
      const Result<StudyRuns> read = DecodeResults(files);
      EXPECT_TRUE(read.ok() ? MissingRuns(*read) > 0 : read.error().where.starts_with(file.name))
          << file.name << " less " << cut;
    }
    file.content = whole;
  }
}

TEST_F(ResultFolderTest, FilesThatWereSavedAgainReadTheSame) {
  const std::vector<Edit> edits = {
      [](const std::string& t) { return "\ufeff" + absl::StrReplaceAll(t, {{"\n", "\r\n"}}); },
      [](const std::string& t) { return absl::StrReplaceAll(t, {{"\n", "\r"}}); },
      [](const std::string& t) { return t + ",,,\n\n"; },
      [](const std::string& t) { return t.substr(0, t.size() - 1); },
      [](const std::string& t) { return " \t\n" + t + "  \n"; },
      [](const std::string& t) {
        return absl::StrReplaceAll(t, {{",7,", ",7.0,"}, {",600,", ",600.0,"}});
      },
      OnEachRow([](Texts& cells) { std::ranges::reverse(cells); }),
      OnEachRow([](Texts& cells) {
        for (std::string& cell : cells)
          cell = cell.ends_with(' ') ? std::format(" \"{}\" ", cell) : std::format(" {}\t", cell);
      }),
      [](std::string t) {
        std::transform(t.begin(), t.begin() + std::ssize(t.substr(0, t.find('\n'))), t.begin(),
                       absl::ascii_toupper);
        return t;
      },
      OnEachRow([](Texts& cells) {
        cells.insert(cells.begin(), cells[0] == "scenario" ? "Seed" : "mine");
      }),
      OnEachRow([](Texts& cells) { cells.insert(cells.end(), {"my note", "", ""}); }),
      OnEachRow([](Texts& cells) {
        for (std::string& cell : cells) cell = std::format("\"{}\"", cell);
      })};
  for (const Edit& edit : edits) EXPECT_EQ(Dump(*Edited("runs.csv", edit)), Dump(study_));
  EXPECT_EQ(Dump(*Edited("manifest.json", edits[0])), Dump(study_));
}

TEST_F(ResultFolderTest, AStrategysOwnTimeIsKnownForAllRunsOrNone) {
  ComparisonRuns& runs = study_.conditions[1].runs;
  runs.strategy_cpu_seconds = {{0.125, 0.25}, {0.375, 0}};
  EXPECT_EQ(Dump(*DecodeResults(ResultFiles(study_))), Dump(study_));
  const std::vector shards = {Store("a", ShardOf(study_, 0, 2)), Store("b", ShardOf(study_, 1, 2))};
  EXPECT_EQ(ReadResults(shards)->conditions[1].runs.strategy_cpu_seconds,
            runs.strategy_cpu_seconds);
  EXPECT_THAT(
      Edited("timings.csv", Replacing(",0.375\n", ",\n"))->conditions[1].runs.strategy_cpu_seconds,
      testing::IsEmpty());
  EXPECT_THAT(Refusal("timings.csv", Replacing(",0.375\n", ",-1\n")), HasSubstr("a duration"));
}

TEST_F(ResultFolderTest, AddedColumnsFollowTheirRuns) {
  const fs::path folder = Store("out", study_);
  int moves = 0;
  const auto update = [&](const StudyRuns& study) {
    ASSERT_TRUE(
        WriteResultFolder(study, {}, folder,
                          {EarlierResults::Policy::kUpdate, [&](const fs::path&) { ++moves; }})
            .ok());
  };
  // The user's cells name their run, and come first. One has no heading, and one is a formula.
  const auto users_cells = [](const Texts& cells) -> std::string {
    if (cells[0] == "scenario") return "machine,,\"a, b\"";
    return cells[1] + cells[2] + cells[6] + ",=A1+1,\"two\n\"\"lines\"\"\"";
  };
  const auto prepend =
      OnEachRow([&](Texts& cells) { cells.insert(cells.begin(), users_cells(cells)); });
  const auto append = OnEachRow([&](Texts& cells) { cells.push_back(users_cells(cells)); });
  for (const char* name : {"runs.csv", "tuning_shadow.csv"})
    scratch_.Write(folder / name, prepend(Contents(folder / name)));

  // A run that is tried again moves down the file.
  study_.conditions[1].runs.closed_loop[1][1] = study_.conditions[0].runs.closed_loop[1][1];
  update(study_);
  for (const char* name : {"runs.csv", "tuning_shadow.csv"})
    EXPECT_EQ(Contents(folder / name), append(Contents(Store("plain", study_) / name))) << name;
  EXPECT_EQ(moves, 0);

  const std::string before = Contents(folder / "runs.csv");
  update(ShardOf(study_, 0, 2));
  EXPECT_EQ(moves, 1);
  EXPECT_EQ(Contents(folder / "earlier-1/runs.csv"), before);
}

TEST_F(ResultFolderTest, AUsersScoreInAFolderFromBeforeTheScoreStaysTheUsers) {
  const fs::path folder = scratch_.path() / "old";
  fs::copy("tests/reports/store/formats/1", folder);
  const std::string rows = absl::StrReplaceAll(Contents(folder / "runs.csv"), {{"\n", ",7\n"}});
  scratch_.Write(folder / "runs.csv", Replacing(",7\n", ",Score\n")(rows));
  for (int pass = 0; pass < 2; ++pass) {
    const StudyRuns study = *ReadResults(std::vector{folder});
    EXPECT_EQ(study.conditions[0].runs.closed_loop[0][0].metrics.Get("score"), std::nullopt);
    ASSERT_TRUE(WriteResultFolder(study, {}, folder, {EarlierResults::Policy::kUpdate}).ok());
    EXPECT_THAT(Contents(folder / "runs.csv"),
                AllOf(HasSubstr(",failures,Score\n"), HasSubstr(",7\n")));
  }
}

TEST_F(ResultFolderTest, AMetricWithoutAColumnIsUndefined) {
  const StudyRuns read =
      *Edited("runs.csv", OnEachRow([](Texts& c) {
                c.erase(c.begin() + 7 + static_cast<int>(Metric("agents").index()));
              }));
  const MetricValues& values = read.conditions[0].runs.closed_loop[0][0].metrics;
  EXPECT_EQ(values.Get("agents"), std::nullopt);
  EXPECT_EQ(values.Get("trips"), study_.conditions[0].runs.closed_loop[0][0].metrics.Get("trips"));
}

TEST_F(ResultFolderTest, DamagedRowsAreRefusedWithTheirLine) {
  const auto cell = [&](size_t column, const std::string& text) {
    return Refusal("runs.csv", OnEachRow([&](Texts& cells) {
                     if (cells[3] == "expectation_failed") cells[column] = text;
                   }));
  };
  const Texts written = {"y", "best", "8", "missing", "2", "x", "5", "nan"};
  const Texts said = {
      "have 'y' with", "strategy 'best'", "seed 8", "status is 'missing'", "spreadsheet", "",
      "with '5'",      "score is 'nan'"};
  for (const size_t i : {0, 1, 2, 3, 4, 6, 7})
    EXPECT_THAT(cell(i, written[i]), AllOf(HasSubstr("runs.csv:3: "), HasSubstr(said[i])));
  EXPECT_THAT(cell(7, "1.23457E+11"), HasSubstr("rounded"));
  EXPECT_THAT(cell(7, "0,5"), HasSubstr("cells under"));
  EXPECT_EQ(cell(6, "-1"), "runs.csv:4: this run is also on line 3");
  EXPECT_THAT(Refusal("runs.csv", Replacing("collisions", "colisions")),
              HasSubstr("runs.csv:1: the column 'colisions' is unknown; did you mean"));
  EXPECT_THAT(Refusal("runs.csv", Replacing("scenario,", "scenario;")), HasSubstr("with commas"));
  EXPECT_THAT(Refusal("shadow.csv", Replacing(",ok,", ",failed,")), HasSubstr("driver.csv:"));
}

TEST_F(ResultFolderTest, ADamagedOrNewerManifestIsRefused) {
  const auto refusal = [&](const std::string& from, const std::string& to) {
    return Refusal("manifest.json", Replacing(from, to));
  };
  EXPECT_THAT(refusal("\"format\": 1", "\"format\": 2"), HasSubstr("format 2, from a later"));
  EXPECT_EQ(refusal("\"commit\":", "\"commit\""), "manifest.json:3: the JSON is damaged");
  EXPECT_EQ(refusal("\"family\"", "\"kin\""), "manifest.json: conditions[0].family: is missing");
  EXPECT_THAT(refusal("\"compiler\"", "\"commit\""), HasSubstr("'commit' appears twice"));
  EXPECT_THAT(refusal("\"x_level\"", "\"-1\""), HasSubstr("an earlier condition"));
  EXPECT_THAT(refusal("\"7\"", "\"18446744073709551615\""), HasSubstr("seeds: holds the same"));
}

// Never write this folder again: it is what users have on their disks.
TEST(StoredFormatTest, Format1StillOpens) {
  const StudyRuns study = *ReadResults(std::vector<fs::path>{"tests/reports/store/formats/1"});
  EXPECT_EQ(MissingRuns(study), 0);
  EXPECT_EQ(study.name, "=a,\"\xff");
  EXPECT_EQ(study.machine, study.name);
  EXPECT_TRUE(study.factors.at(0).tuned);
  const Condition& condition = study.conditions.at(1);
  EXPECT_THAT(condition.runs.seeds, ElementsAre(7, UINT64_MAX));
  EXPECT_THAT(condition.runs.closed_loop[0][0].failures, ElementsAre(study.name, "a | b", ""));
  EXPECT_EQ(condition.runs.shadow_runs[1].status, RunStatus::kCrashed);
  EXPECT_EQ(condition.runs.scene.columns, 16);
  EXPECT_EQ(condition.tuning.closed_loop[0][0].state_hash, 0x162bf36d1474df9e);
  EXPECT_EQ(condition.tuning.closed_loop[0][0].metrics.Get("agents"), 382);
}

}  // namespace
}  // namespace foothold::reports
