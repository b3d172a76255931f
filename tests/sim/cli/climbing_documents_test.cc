// `check` and `bake` on climbing documents, and the loaders behind them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "scenarios/loading/climbing_files.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

const std::string kProfileFile = "fuzz/corpus/profile/every_field.json";
const std::string kActionFile = "fuzz/corpus/action/version_3.json";
const std::string kGraphFile = "tests/acceptance/ledge.json";
const std::string kRequestFile = "fuzz/corpus/bake_request/balcony.json";

// With the first `old_part` replaced.
std::string EditedCopy(const ScratchFolder& folder, const std::string& file,
                       std::string_view old_part, std::string_view new_part) {
  std::string text = Contents(file);
  return folder.Write("copy.json", text.replace(text.find(old_part), old_part.size(), new_part));
}

TEST(CheckClimbing, TakesASnapshotAndTheBuiltInProfileAsListed) {
  const ScratchFolder folder;
  const std::string listed = Foothold({"list", "climbing"}).out;
  EXPECT_EQ(Foothold({"check", folder.Write("built_in.json", listed), "--canonical"}).out, listed);
  EXPECT_THAT(Foothold({"check", "tests/runtime/climbing/saving/version_4.json"}).out,
              testing::HasSubstr("climbing snapshot: climbing in 'mantle'"));
}

TEST(CheckClimbing, SummarisesEachKindAndItsCanonicalFormIsAFixedPoint) {
  const ScratchFolder folder;
  for (const auto& [file, summary] :
       {std::pair(kProfileFile,
                  "climbing profile: a capsule 1.7 m high and 0.25 m in radius, 1 action"),
        std::pair(kActionFile, "climbing action 'up': mantle, 0.5 s"),
        std::pair(kGraphFile, "anchor graph 'ledge': 2 nodes, 1 edge"),
        std::pair(kRequestFile, "bake request for 'balcony': 13 nodes, 11 edges")}) {
    const Outcome check = Foothold({"check", file});
    EXPECT_EQ(check.status, 0);
    EXPECT_EQ(check.out + check.err, file + ": " + summary + "\n");
    const std::string canonical = Foothold({"check", file, "--canonical"}).out;
    const std::string copy = folder.Write("copy.JSON", canonical);
    EXPECT_EQ(Foothold({"check", copy}).out, copy + ": " + summary + "\n");
    EXPECT_EQ(Foothold({"check", copy, "--canonical"}).out, canonical);
  }
}

TEST(CheckClimbing, GivesTheFileLineFieldAndCause) {
  const ScratchFolder folder;
  const auto complaint = [&](const std::string& file, const char* old_part, const char* new_part) {
    const std::string copy = EditedCopy(folder, file, old_part, new_part);
    const Outcome check = Foothold({"check", copy});
    EXPECT_EQ(check.status, 2);
    EXPECT_EQ(check.out, "");
    return check.err.substr(("foothold: " + copy).size());
  };
  EXPECT_EQ(complaint(kProfileFile, "\"minSpeed\": 0", "\"minSpeed\": -1"),
            ":24: actions.0.minSpeed: must not be negative\n");
  EXPECT_EQ(complaint(kGraphFile, "[-1, 0, 0]", "[-2, 0, 0]"),
            ":8: nodes.0.frame: localTangent must have length 1\n");
  EXPECT_EQ(complaint(kRequestFile, "\"rungCount\": 6", "\"rungCount\": 1"),
            ":25: ladders.0.rungCount: must be from 2 to 1024\n");
  EXPECT_THAT(complaint(kActionFile, "\"up\",", "\"up\""),
              HasSubstr(": line 5, column 8: not valid JSON"));
  EXPECT_THAT(complaint(kActionFile, "mantle", "mantel"), HasSubstr("did you mean 'mantle'?"));
  EXPECT_THAT(complaint(kActionFile, "schemaId", "schemaID"),
              HasSubstr("did you mean 'schemaId'?"));
}

TEST(CheckClimbing, WarnsOfAMisspeltOptionalKey) {
  const ScratchFolder folder;
  const std::string copy = EditedCopy(folder, kProfileFile, "gravity", "gravty");
  const Outcome check = Foothold({"check", copy});
  EXPECT_EQ(check.status, 0);
  EXPECT_EQ(check.err,
            "foothold: warning: " + copy + ":9: gravty: unknown key; did you mean 'gravity'?\n");
}

TEST(CheckClimbing, ReadsWhatWindowsSaves) {
  std::string utf8 = "\xef\xbb\xbf";
  std::string utf16 = "\xff\xfe";
  for (const char letter : Contents(kGraphFile)) {
    for (const char byte : letter == '\n' ? std::string("\r\n") : std::string(1, letter)) {
      utf8 += byte;
      utf16 += {byte, '\0'};
    }
  }
  const ScratchFolder folder;
  for (const std::string& bytes : {utf8, utf16})
    EXPECT_EQ(Foothold({"check", folder.Write("saved.json", bytes), "--canonical"}).out,
              Foothold({"check", kGraphFile, "--canonical"}).out);
}

TEST(CheckClimbing, PrintsTheOverlayInTheDocumentsAxes) {
  const json overlay = json::parse(Foothold({"check", kGraphFile, "--overlay"}).out);
  EXPECT_EQ(overlay["nodes"][1], json::parse(R"({
    "id": "second", "kind": "ledge", "position": [1, 1.5, -0.25], "normal": [0, 0, -1],
    "tangent": [-1, 0, 0], "leftHandSocket": [1.21, 1.5, -0.25], "feetSocket": [1, 0.05, -0.25],
    "rightHandSocket": [0.79, 1.5, -0.25], "occupancySlots": 1, "freeSlots": 1, "tags": []})"));
  EXPECT_EQ(overlay["edges"], json::parse(R"([{
    "from": "first", "to": "second", "fromPosition": [0, 1.5, -0.25], "toPosition": [1, 1.5, -0.25],
    "kind": "shimmy", "bidirectional": true, "requiredTags": []}])"));
  EXPECT_EQ(Foothold({"check", kProfileFile, "--overlay"}).status, 2);
  EXPECT_EQ(Foothold({"check", kGraphFile, "--overlay", "--canonical"}).status, 2);
}

TEST(CheckClimbing, DrawsThreeViewsAndKeepsIdsAsText) {
  const ScratchFolder folder;
  const std::string copy = EditedCopy(folder, kRequestFile, "rim", "<b>&\\u0001\\uffff");
  const std::string drawing = folder.path() / "new" / "graph.svg";
  ASSERT_EQ(Foothold({"check", copy, "--draw", drawing}).status, 0);
  const std::string svg = Contents(drawing);
  for (const char* part :
       {">Front: X across, Y up<", ">Side: Z across, Y up<", ">Top: X across, Z up<",
        ">steps.rung.3</text>", ">corner_inner<", "&#60;b&#62;&#38;"})
    EXPECT_THAT(svg, HasSubstr(part));
  // XML allows neither of the last two.
  for (const char* part : {"<b>", "\x01", "\xef\xbf\xbf"}) EXPECT_THAT(svg, Not(HasSubstr(part)));

  const std::string before = Contents(copy);
  EXPECT_EQ(Foothold({"check", copy, "--draw", copy}).status, 2);
  EXPECT_EQ(Contents(copy), before);
}

TEST(CheckClimbing, DrawsAGraphOfAnySize) {
  const ScratchFolder folder;
  const std::string copy =
      EditedCopy(folder, kGraphFile, "[0, 1.5, -0.25]", "[3e38, -3e38, 1e-40]");
  const std::string drawing = folder.path() / "graph.svg";
  ASSERT_EQ(Foothold({"check", copy, "--draw", drawing}).status, 0);
  EXPECT_LT(Contents(drawing).size(), 50'000);
  EXPECT_THAT(Contents(drawing), Not(testing::ContainsRegex("nan|inf")));
}

TEST(BakeCommand, PrintsTheGraphThatAScenarioWouldGet) {
  const Outcome bake = Foothold({"bake", kRequestFile});
  EXPECT_EQ(bake.status, 0);
  EXPECT_EQ(bake.err, "");
  const ScratchFolder folder;
  const climbing::GraphDefinition graph =
      *scenarios::ReadAnchorGraph(folder.Write("g.json", bake.out));
  EXPECT_EQ(graph, *scenarios::ReadAnchorGraph(kRequestFile));
  EXPECT_EQ(json::parse(Foothold({"bake", kRequestFile, "--json"}).out),
            (json{{"graphJson", bake.out},
                  {"buildSettingsHash", graph.build_settings_hash},
                  {"ledgeNodeCount", 5},
                  {"ladderNodeCount", 6}}));
}

TEST(BakeCommand, RefusesAnotherKindOfDocument) {
  const Outcome bake = Foothold({"bake", kGraphFile});
  EXPECT_EQ(bake.status, 2);
  EXPECT_EQ(bake.err, "foothold: " + kGraphFile +
                          ":2: schemaId: expected a bake request, not this anchor graph\n");
}

TEST(ClimbingFiles, EachLoaderTakesItsOwnKinds) {
  EXPECT_EQ(scenarios::ReadClimbingProfile(kProfileFile)->gravity, 9.81F);
  EXPECT_EQ(std::get<climbing::Profile>(*scenarios::ReadClimbingDefinition(kProfileFile)).gravity,
            9.81F);
  EXPECT_EQ(std::get<climbing::Action>(*scenarios::ReadClimbingDefinition(kActionFile)).id, "up");
  EXPECT_EQ(scenarios::ReadClimbingProfile(kActionFile).error().code, "parse_error");
  EXPECT_EQ(scenarios::ReadClimbingDefinition(kGraphFile).error().code, "parse_error");
  EXPECT_EQ(scenarios::ReadAnchorGraph(kProfileFile).error().code, "parse_error");
}

}  // namespace
}  // namespace foothold::sim
