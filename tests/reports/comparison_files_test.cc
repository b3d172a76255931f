#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "reports/format/json.h"
#include "reports/store/result_writer.h"
#include "reports/study/report.h"
#include "tests/reports/sample_runs.h"
#include "tests/support/files.h"

namespace foothold::reports {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::vector<std::string> Split(const std::string& text, char separator) {
  return absl::StrSplit(text, separator);
}

class ComparisonFilesTest : public testing::Test {
 protected:
  std::map<std::string, std::string> Files() const {
    std::map<std::string, std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(out_)) {
      if (!fs::is_directory(file)) files[file.lexically_relative(out_)] = Contents(file);
    }
    return files;
  }

  std::map<std::string, std::string> Write(const ComparisonRuns& runs) const {
    const StudyRuns study = StudyOfComparison(runs);
    EXPECT_TRUE(WriteResultFolder(study, MakeReport(study).files, out_).ok());
    return Files();
  }

  ScratchFolder scratch_;
  fs::path out_ = scratch_.path() / "results/today";
  ComparisonRuns runs_ = LevelRuns({"a", "b"}, 2);
};

TEST_F(ComparisonFilesTest, TimingsStayApartAndAStaleFileGoes) {
  ComparisonRuns timed = runs_;
  timed.cpu_seconds = {{0.25, 0.5}, {1, 2}};
  auto with_time = Write(timed);
  EXPECT_THAT(with_time["timings.csv"], HasSubstr("\nlevel,a,2,ok,0000000000000002,0.5,\n"));
  const auto files = Write(runs_);
  EXPECT_FALSE(files.contains("timings.csv"));
  for (const char* name : {"manifest.json", "runs.csv", "shadow.csv", "summary.json"})
    EXPECT_EQ(files.at(name), with_time[name]);
}

TEST_F(ComparisonFilesTest, RowsHoldEachMetricAndFailedRunsComeFirst) {
  SetValues(runs_, 0, "missed", {0.1, 3});
  runs_.closed_loop[1][1].status = RunStatus::kFailed;
  runs_.shadow_runs[1] = {.status = RunStatus::kFailed};
  auto files = Write(runs_);
  const std::vector<std::string> rows = Split(files["runs.csv"], '\n');
  ASSERT_EQ(rows.size(), 6);
  EXPECT_THAT(rows[0], StartsWith("scenario,strategy,seed,status,state_hash,score,"));
  EXPECT_EQ(rows[1],
            "level,b,2,failed,0000000000000002" + std::string(kMetrics.size(), ',') + ",0,");
  const size_t column = 5 + Metric("missed").index();
  EXPECT_EQ(Split(rows[0], ',')[column], "missed");
  EXPECT_EQ(Split(rows[2], ',')[column], "0.1");
  EXPECT_THAT(Split(files["shadow.csv"], '\n'),
              ElementsAre(HasSubstr(",driver,invalidations,"), StartsWith("level,a,2,failed,"),
                          StartsWith("level,b,2,failed,"),
                          StartsWith("level,a,1,ok,0000000000000001,none,5,0,0,0,0.1,"),
                          StartsWith("level,b,1,ok,"), ""));
  EXPECT_THAT(files["summary.json"], StartsWith("{\n  \"failures\": [\n"));
}

TEST_F(ComparisonFilesTest, TheSummaryHoldsRanksMeansAndPairs) {
  SetValues(runs_, 0, "score", {0.25, 0.26});
  SetValues(runs_, 1, "score", {1, 1});
  SetValues(runs_, 0, "trips", {10, 11});
  const Json summary = Json::parse(Write(runs_)["summary.json"]);
  EXPECT_EQ(summary["ranking"][1]["strategy"], "a");
  EXPECT_EQ(summary["ranking"][1]["behind"][0]["rival"], "b");
  EXPECT_EQ(summary["ranking"][1]["metrics"]["trips"]["mean"], 10.5);
  EXPECT_EQ(summary["ranking"][1]["behind"][0]["cause"], "clearly_worse");
  EXPECT_EQ(summary["ranking"][1]["score"], 0.255);
  EXPECT_EQ(summary["ranked_by"], Json::array({"score"}));
  EXPECT_NEAR(summary["pairs"][0]["difference"]["high"].get<double>(), -0.745 + 0.127062 / 2, 1e-6);
  EXPECT_EQ(summary["pairs"][0]["better"], "b");
}

TEST_F(ComparisonFilesTest, NamesStayText) {
  const std::string script = "<script>\"'\xff";
  ComparisonRuns runs = LevelRuns({script, "a,b", script + "2"}, 10);
  runs.scenario = "=1+1";
  runs.description = runs.driver = script;
  runs.manifest = {script, script, script, script, script, 2, script};
  runs.closed_loop[2][0] = {.status = RunStatus::kFailed, .failures = {script}};
  SetValues(runs, 2, "missed", {1, 2, 3});
  auto files = Write(runs);
  EXPECT_THAT(files["runs.csv"], HasSubstr("\n'=1+1,\"a,b\",1,"));
  EXPECT_THAT(files["runs.csv"], HasSubstr(",\"<script>\"\"'\\xff\","));
  EXPECT_THAT(files["report.html"], Not(HasSubstr("<script")));
  EXPECT_THAT(files["report.html"], HasSubstr("&#60;script&#62;&#34;&#39;\ufffd"));
  EXPECT_EQ(Json::parse(files["manifest.json"])["scenario"], "=1+1");
}

TEST_F(ComparisonFilesTest, CheckingLeavesNothingAndNamesTheObstacle) {
  EXPECT_TRUE(CheckResultFolder(out_).ok());
  EXPECT_TRUE(fs::is_empty(scratch_.path()));
  const fs::path file = scratch_.Write("file", "keep");
  EXPECT_EQ(CheckResultFolder(file / "out").error().where, file);
  EXPECT_EQ(Contents(file), "keep");
  fs::create_directories(out_ / "report.html");
  EXPECT_THAT(CheckResultFolder(out_).error().ToString(),
              HasSubstr("report.html: cannot write the file: is a directory"));
  EXPECT_FALSE(CheckResultFolder("").ok());
}

TEST_F(ComparisonFilesTest, StaleFiguresGoAndAUsersOwnStay) {
  const StudyRuns study = StudyOfComparison(runs_);
  const std::vector<OutputFile> first = {
      {"figures/a.svg", "a"}, {"figures/b.svg", "b"}, {"tables/t.md", "t"}};
  ASSERT_TRUE(WriteResultFolder(study, first, out_).ok());
  scratch_.Write(out_ / "figures/mine.svg", "mine");
  ASSERT_TRUE(WriteResultFolder(study, {{"figures/b.svg", "new"}}, out_).ok());
  auto files = Files();
  EXPECT_FALSE(files.contains("figures/a.svg"));
  EXPECT_EQ(files["figures/b.svg"], "new");
  EXPECT_EQ(files["figures/mine.svg"], "mine");
  EXPECT_TRUE(fs::is_empty(out_ / "tables"));
}

TEST_F(ComparisonFilesTest, NoFigureTakesThePlaceOfAUsersOwn) {
  const StudyRuns study = StudyOfComparison(runs_);
  scratch_.Write(out_ / "figures/b.svg", "mine");
  EXPECT_FALSE(WriteResultFolder(study, {{"figures/b.svg", "b"}}, out_).ok());
  ASSERT_TRUE(WriteResultFolder(study, {{"figures/a.svg", "a"}}, out_).ok());
  EXPECT_FALSE(WriteResultFolder(study, {{"figures/b.svg", "b"}}, out_).ok());
  EXPECT_EQ(Files()["figures/b.svg"], "mine");
  fs::remove(out_ / "figures/.written");  // As in a copy that leaves out hidden files.
  EXPECT_TRUE(WriteResultFolder(study, {{"figures/a.svg", "new"}}, out_).ok());
}

TEST_F(ComparisonFilesTest, RunningOutOfRoomLeavesTheOldFilesAlone) {
  const auto before = Write(runs_);
  const StudyRuns larger = StudyOfComparison(LevelRuns({"a", "b", "c"}, 2));
  const std::vector<OutputFile> report = {{"figures/small.svg", "<svg/>"},
                                          {"summary.json", std::string(5000, ' ')}};
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {4096, usual.rlim_max};  // Room for the rows, and not for the summary.
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const Status status = WriteResultFolder(larger, report, out_);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(status.error().where, HasSubstr("summary.json"));
  EXPECT_EQ(Files(), before);
}

}  // namespace
}  // namespace foothold::reports
