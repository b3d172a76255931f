// Every option that writes, aimed at what a user would not want to lose.
#include <absl/strings/str_split.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/cli/command_line.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

struct WritingOption {
  std::string command;
  std::string option;
  // Two sets of the other arguments, which give different output. '@' is the folder of inputs.
  std::string arguments;
  std::string other_arguments;
  std::string file_name;  // Empty for an option that names a folder.
  // Whether it may replace its own earlier output. One file may, and so may a verdict of `regress`,
  // which holds no run.
  bool replaces_own_output = !file_name.empty();
  bool has_force = true;
};

const std::string kSmallNight = " --compare-seeds=0 --fixed-seeds=0 --fresh-seeds=0 --repeats=0";

const std::vector<WritingOption> kWritingOptions = {
    {"compare", "--out", "@/library/walk.txtpb --strategies=none --seeds=2",
     "@/library/walk.txtpb --strategies=none --seeds=1"},
    {"sweep", "--out", "@/study.txtpb", "@/other_study.txtpb"},
    {"report", "--out", "@/compared", "@/other_compared"},
    {"soak", "--out", "--seeds=1 --seed=17", "--seeds=1 --seed=17 --minutes=1e-12"},
    {"nightly", "--out", "--library @/library" + kSmallNight,
     "--library @/other_library" + kSmallNight, "", false, false},
    {"regress", "--out", "@/compared @/compared", "@/compared @/other_compared", "", true, false},
    {"accept", "--baseline", "@/compared", "@/other_compared", "", false, false},
    {"run", "--trace", "@/library/walk.txtpb", "@/library/walk.txtpb --seed=5", "a.trace"},
    {"run", "--save", "@/library/walk.txtpb --save-at=1", "@/library/walk.txtpb --save-at=2", "c"},
    {"replay", "--html", "@/walk.trace --alone", "@/walk.trace --alone --to=3", "a.html"},
    {"inspect", "--html", "@/library/walk.txtpb", "@/library/walk.txtpb --tick=2", "a.html"},
    {"inspect", "--gltf", "@/library/walk.txtpb", "@/library/walk.txtpb --tick=2", "a.glb"},
    {"shrink", "--out", "@/fails.txtpb", "@/fails.txtpb --set expect[0].min=2", "a.txtpb"},
    {"check", "--draw", "scenarios/library/anchors/ladder.json",
     "scenarios/library/anchors/facade.json", "a.svg"},
};

// "command option" for those that name a file or folder, and only read it.
const std::set<std::string> kReadingOptions = {
    "run --resume",         "sweep --reuse",     "nightly --baseline",
    "nightly --history",    "nightly --library", "nightly --checks",
    "nightly --benchmarks", "nightly --compare", "plan --map"};

// What the help calls the values that are no names of files.
const std::set<std::string> kOtherValues = {"A",       "A,B",    "FIELD=VALUE", "FIRST", "I/N",
                                            "M",       "METRIC", "N",           "NAME",  "OPTION",
                                            "PERCENT", "S",      "T",           "TICK",  "X,Y,Z"};

TEST(WritingOptions, AreAllListed) {
  std::set<std::string> in_parser;
  for (const auto& [command, name, value_name] : ListOptions()) {
    if (!kOtherValues.contains(value_name)) in_parser.insert(std::format("{} {}", command, name));
  }
  std::set<std::string> listed = kReadingOptions;
  for (const WritingOption& row : kWritingOptions) listed.insert(row.command + " " + row.option);
  EXPECT_THAT(in_parser, testing::ContainerEq(listed))
      << "a new option belongs in kWritingOptions or kReadingOptions, or its value in kOtherValues";
}

class Outputs : public testing::Test {
 protected:
  using Files = std::map<fs::path, std::string>;
  static constexpr const char* kUsersText = "# A week of my own work\n";

  Outputs() {
    const std::string walk =
        "max_ticks: 8 tick_rate_hz: 4 world { grid { open { columns: 5 rows: 5 } } } "
        "crowds { count: 1 }\n";
    inputs_.Write("library/walk.txtpb", walk);
    inputs_.Write("other_library/stroll.txtpb", walk);
    inputs_.Write("fails.txtpb", walk + "expect { value: 'metrics.collisions' min: 1 }");
    const std::string study = "scenarios { file: 'library/walk.txtpb' } strategies: 'none' seeds: ";
    inputs_.Write("study.txtpb", study + "2");
    inputs_.Write("other_study.txtpb", study + "1");
    for (const char* command :
         {"compare @/library/walk.txtpb --strategies=cell --seeds=1 --out @/compared",
          "compare @/library/walk.txtpb --strategies=cell --seeds=1 --set name=other --out "
          "@/other_compared",
          "run @/library/walk.txtpb --trace @/walk.trace"})
      EXPECT_EQ(Run(command).status, 0) << command;
  }

  Outcome Run(const std::string& line, const std::vector<std::string>& more = {}) const {
    std::vector<std::string> words = absl::StrSplit(line, ' ');
    for (std::string& word : words) {
      if (word.starts_with('@')) word.replace(0, 1, inputs_.path());
    }
    words.insert(words.end(), more.begin(), more.end());
    return Foothold(words);
  }

  static Files FilesBelow(const fs::path& folder) {
    Files files;
    for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
      if (!fs::is_directory(file)) files[file.lexically_relative(folder)] = Contents(file);
    }
    return files;
  }

  ScratchFolder inputs_;
};

class EachWritingOption : public Outputs, public testing::WithParamInterface<size_t> {
 protected:
  const WritingOption& row() const { return kWritingOptions[GetParam()]; }
  bool names_folder() const { return row().file_name.empty(); }
  fs::path TargetIn(const ScratchFolder& place) const {
    return place.path() / (names_folder() ? "out" : row().file_name);
  }

  Outcome Aim(const std::string& arguments, const fs::path& target) const {
    return Run(row().command + " " + arguments, {row().option, target});
  }

  // Each file is still in its place, or under a new name that the command states.
  void ExpectAllKept(const ScratchFolder& place, const std::string& arguments,
                     const fs::path& target) const {
    const Files before = FilesBelow(place.path());
    const Outcome outcome = Aim(arguments, target);
    const Files after = FilesBelow(place.path());
    const auto is_announced = [&](const fs::path& file) {
      return std::ranges::any_of(file, [&](const fs::path& part) {
        const bool is_new_name = std::ranges::none_of(
            before, [&](const auto& old) { return std::ranges::count(old.first, part) > 0; });
        return is_new_name && (outcome.err + outcome.out).find(part.string()) != std::string::npos;
      });
    };
    for (const auto& [name, bytes] : before) {
      const auto holds_it = [&](const auto& file) {
        return file.second == bytes && (file.first == name || is_announced(file.first));
      };
      EXPECT_TRUE(std::ranges::any_of(after, holds_it)) << name << " was lost: " << outcome.err;
    }
  }

  void AimAtUsersFiles(const Files& written) const {
    std::set<fs::path> names = {names_folder() ? "out" : row().file_name};
    std::set<fs::path> subfolders;
    for (const auto& [name, bytes] : written) {
      EXPECT_NE(name.extension(), ".part");
      // Hidden files are the program's own. One file of each subfolder stands for the rest.
      if (!name.filename().string().starts_with('.') &&
          (name.parent_path() == "out" || subfolders.insert(name.parent_path()).second))
        names.insert(name);
    }
    for (const fs::path& name : names) {
      const ScratchFolder place;
      place.Write(name, kUsersText);
      if (name.has_parent_path()) place.Write("out/notes.txt", "more of it");
      ExpectAllKept(place, row().arguments, TargetIn(place));
    }
  }

  void AimAtEarlierResults() const {
    const ScratchFolder place;
    const fs::path results = place.path() / "results";
    fs::copy(inputs_.path() / "other_compared", results, fs::copy_options::recursive);
    if (names_folder()) ExpectAllKept(place, row().arguments, results);
    for (const char* name : {"runs.csv", "report.html", "replay.html"})
      ExpectAllKept(place, row().arguments, results / name);
  }

  void AimAtOwnOutput(const ScratchFolder& place) const {
    if (!row().replaces_own_output) {
      ExpectAllKept(place, row().other_arguments, TargetIn(place));
    } else if (!names_folder()) {
      const std::string earlier = Contents(TargetIn(place));
      EXPECT_EQ(Aim(row().other_arguments, TargetIn(place)).status, 0);
      EXPECT_NE(Contents(TargetIn(place)), earlier);
    }
  }

  void AimWithForce(Files expected) const {
    const ScratchFolder used;
    if (names_folder()) {
      Aim(row().other_arguments, TargetIn(used));
      used.Write("out/notes.txt", expected["out/notes.txt"] = kUsersText);
    } else {
      used.Write(row().file_name, kUsersText);
    }
    const Outcome forced = Aim(row().arguments + " --force", TargetIn(used));
    EXPECT_EQ(forced.status, 0) << forced.err;
    Files found = FilesBelow(used.path());
    // Runs end in any order.
    EXPECT_EQ(expected.erase("out/journal"), found.erase("out/journal"));
    EXPECT_TRUE(found == expected);
  }
};

TEST_P(EachWritingOption, LosesNothingWithoutForce) {
  const ScratchFolder fresh;
  const Outcome first = Aim(row().arguments, TargetIn(fresh));
  const Files written = FilesBelow(fresh.path());
  ASSERT_FALSE(written.empty()) << first.err;
  AimAtUsersFiles(written);
  AimAtEarlierResults();
  AimAtOwnOutput(fresh);
  if (row().has_force) AimWithForce(written);
}

INSTANTIATE_TEST_SUITE_P(All, EachWritingOption, testing::Range(size_t{0}, kWritingOptions.size()),
                         [](const auto& test) {
                           const WritingOption& row = kWritingOptions[test.param];
                           return row.command + "_" + row.option.substr(2);
                         });

TEST_F(Outputs, TheSameComparisonAgainMakesNoCopyAndAnotherMapDoes) {
  const fs::path out = inputs_.path() / "out";
  const std::string compare =
      "compare @/library/walk.txtpb --strategies=none --seeds=1 --out @/out --set";
  const std::string header = "type octile\nheight 2\nwidth 4\nmap\n";
  const std::string map =
      "world.grid.file=" + inputs_.Write("m.map", header + "....\n....").string();
  ASSERT_EQ(Run(compare, {map}).status, 0);
  const Files first = FilesBelow(out);
  EXPECT_THAT(Run(compare, {map}).err, testing::Not(HasSubstr("moved")));
  EXPECT_TRUE(FilesBelow(out) == first);
  // The manifest is the same, and the runs are not.
  inputs_.Write("m.map", header + "@...\n...@");
  EXPECT_THAT(Run(compare, {map}).err, HasSubstr("moved to " + (out / "earlier-1").string()));
  EXPECT_TRUE(FilesBelow(out / "earlier-1") == first);
  EXPECT_EQ(Run("report @/out/earlier-1").status, 0);
}

TEST_F(Outputs, ForceClearsASweepButNeverABaselineOrAnInput) {
  ASSERT_EQ(Run("sweep @/study.txtpb --out @/out --shard=0/2").status, 0);
  const std::string compare = "compare @/library/walk.txtpb --strategies=none --seeds=1 --force";
  EXPECT_EQ(Run(compare + " --out @/out").status, 0);
  EXPECT_FALSE(fs::exists(inputs_.path() / "out/shard_0_of_2"));
  EXPECT_EQ(Run("report @/out").status, 0);

  ASSERT_EQ(Run("accept @/compared --baseline @/base").status, 0);
  const Files before = FilesBelow(inputs_.path());
  for (const std::string& command : std::vector<std::string>{
           compare + " --out @/base", "sweep @/study.txtpb --force --out @/base",
           "report @/other_compared --force --out @/base",
           "run @/library/walk.txtpb --force --trace @/base/runs.csv",
           "run @/library/walk.txtpb --force --trace @/library/walk.txtpb",
           "shrink @/fails.txtpb --force --out @/fails.txtpb"})
    EXPECT_EQ(Run(command).status, 2) << command;
  EXPECT_TRUE(FilesBelow(inputs_.path()) == before);
}

}  // namespace
}  // namespace foothold::sim
