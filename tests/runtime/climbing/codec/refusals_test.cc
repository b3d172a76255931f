// One bad field refuses the whole document, with the field's path and the category.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "foothold/climbing/codec/documents.h"
#include "tests/support/files.h"

namespace foothold::climbing {
namespace {

using nlohmann::json;

json::json_pointer PointerTo(std::string path) {
  std::ranges::replace(path, '.', '/');
  return json::json_pointer("/" + path);
}

// A valid document, to be spoilt in one place at a time.
class Sample {
 public:
  explicit Sample(const std::string& name)
      : root_(json::parse(Contents("fuzz/corpus/" + name + ".json"))),
        kind_(*KindOfDocument(root_.dump())) {}

  const json& At(const std::string& path) const { return root_.at(PointerTo(path)); }
  void Set(const std::string& path, const json& value) { root_[PointerTo(path)] = value; }

  // "ok", or "code at path".
  std::string With(const std::string& path, const json& value) const {
    json changed = root_;
    changed[PointerTo(path)] = value;
    return Verdict(changed.dump());
  }

  std::string Without(const std::string& path) const {
    json changed = root_;
    changed[PointerTo(path).parent_pointer()].erase(PointerTo(path).back());
    return Verdict(changed.dump());
  }

  // Of every value, but for the unknown keys, which begin with "x-".
  std::vector<std::string> Paths() const {
    std::vector<std::string> paths;
    AddPaths(root_, "", paths);
    return paths;
  }

  // It takes each of `good`, and refuses each of `bad` as out of range.
  void ExpectRange(const std::string& path, const std::vector<double>& good,
                   const std::vector<double>& bad,
                   const std::string& code = "invalid_argument") const {
    const auto literal = [](double number) {
      const auto whole = static_cast<int64_t>(number);
      return static_cast<double>(whole) == number ? json(whole) : json(number);
    };
    for (const double number : good) EXPECT_EQ(With(path, literal(number)), "ok") << path << number;
    for (const double number : bad) ExpectRefusal(path, literal(number), code);
  }

  void ExpectRefusal(const std::string& path, const json& value,
                     const std::string& code = "invalid_argument") const {
    EXPECT_EQ(With(path, value), code + " at " + path) << value.dump();
  }

  void ExpectSet(const std::string& path) const {
    EXPECT_EQ(With(path, json::array({"a", ""})), "invalid_argument at " + path + ".1");
    EXPECT_EQ(With(path, json::array({"a", "b", "a"})), "invalid_argument at " + path + ".2");
  }

 private:
  static void AddPaths(const json& value, const std::string& prefix,
                       std::vector<std::string>& paths) {
    if (!value.is_structured()) return;
    for (const auto& [key, member] : value.items()) {
      if (key.starts_with("x-")) continue;
      paths.push_back(prefix + key);
      AddPaths(member, prefix + key + ".", paths);
    }
  }

  std::string Verdict(const std::string& text) const {
    const auto of = [](const auto& result) {
      return result.ok() ? "ok" : result.error().code + " at " + result.error().where;
    };
    if (kind_ == DocumentKind::kProfile) return of(DecodeProfile(text));
    if (kind_ == DocumentKind::kAction) return of(DecodeAction(text));
    if (kind_ == DocumentKind::kGraph) return of(DecodeGraph(text));
    const Result<BakeRequest> request = DecodeBakeRequest(text);
    return request.ok() ? of(Bake(*request)) : of(request);
  }

  json root_;
  DocumentKind kind_;
};

constexpr double kTwoTo31 = 2147483648;
constexpr std::array kFullSamples = {"action/every_field", "profile/every_field",
                                     "graph/every_field", "bake_request/pillar"};

TEST(Refusals, EveryFieldRefusesNullAndEveryOtherType) {
  size_t fields = 0;
  for (const char* name : kFullSamples) {
    const Sample sample(name);
    for (const std::string& path : sample.Paths()) {
      ++fields;
      const json& good = sample.At(path);
      for (const json& bad :
           {json(), json(true), json("4"), json(1e39), json::array(), json::object()})
        if (bad.type() != good.type() || bad.is_number())
          sample.ExpectRefusal(path, bad, "parse_error");
    }
  }
  EXPECT_GT(fields, 300);
}

TEST(Refusals, EveryRequiredKeyIsMissed) {
  // The version 3 samples hold the required keys and no others.
  for (const char* name :
       {"action/version_3", "profile/version_3", "graph/every_field", "bake_request/pillar"}) {
    const Sample sample(name);
    for (const std::string& path : sample.Paths())
      if (std::isdigit(path.back()) == 0) EXPECT_EQ(sample.Without(path), "parse_error at " + path);
  }
  // An optional object or entry needs all its own keys.
  for (const char* name : {"action/every_field", "profile/every_field"}) {
    const Sample sample(name);
    for (const std::string& path : sample.Paths())
      if (path.find('.') != std::string::npos && std::isdigit(path.back()) == 0)
        EXPECT_EQ(sample.Without(path), "parse_error at " + path);
  }
}

TEST(Refusals, AnIntegerIsALiteralWithin64Bits) {
  const Sample action("action/every_field");
  for (const char* path : {"schemaVersion", "durationNs", "selectionBias", "trajectory"})
    for (const json& bad : {json(2.0), json(uint64_t{1} << 63)})
      action.ExpectRefusal(path, bad, "parse_error");
  EXPECT_EQ(action.With("durationNs", INT64_MAX), "ok");
}

TEST(Refusals, TypesComeBeforeRanges) {
  Sample action("action/every_field");
  action.Set("minHeight", -1);
  action.Set("selectionBias", int64_t{1} << 40);
  action.ExpectRefusal("cameraCue", 7, "parse_error");
}

TEST(Refusals, Envelopes) {
  for (const char* name : kFullSamples)
    Sample(name).ExpectRefusal("schemaId", "evengine.climbing-runtime", "parse_error");
  for (const char* name : {"action/every_field", "profile/every_field"})
    Sample(name).ExpectRange("schemaVersion", {3, 4}, {-1, 2, 5, 1e12}, "unknown_version");
  Sample("profile/every_field").ExpectRefusal("actions.0.schemaVersion", 5, "unknown_version");
  Sample("graph/every_field").ExpectRange("schemaVersion", {1, 2}, {3}, "unknown_version");
  Sample("graph/every_field").ExpectRefusal("schemaVersion", 0, "parse_error");
  Sample("bake_request/pillar").ExpectRefusal("schemaVersion", 2, "unknown_version");
  Sample("bake_request/pillar").ExpectRefusal("schemaVersion", 0, "parse_error");
}

TEST(Refusals, ActionRanges) {
  const Sample action("action/every_field");
  for (const char* path :
       {"minHeight", "minSpeed", "landingForward", "apexHeight", "hangBodyOffset",
        "horizontalWarpBudget", "verticalWarpBudget", "facingWarpBudgetRadians", "minDepth",
        "minDistance", "maxCurvature", "staminaCost"})
    action.ExpectRange(path, {0}, {-1e-6});
  for (const char* path : {"hangFeetBelowLedge", "handSpacing", "rootMotionScaleMin",
                           "maxTranslationWarpPerTick", "maxYawWarpRadiansPerTick"})
    action.ExpectRange(path, {1e-6}, {0, -1});
  action.ExpectRange("maxHeight", {0.11}, {0.1});
  action.ExpectRange("maxDepth", {0.31}, {0.3});
  action.ExpectRange("maxDistance", {0.33}, {0.32});
  action.ExpectRange("durationNs", {1}, {0, -1});
  action.ExpectRange("selectionBias", {-kTwoTo31, kTwoTo31 - 1}, {-kTwoTo31 - 1, kTwoTo31});
  action.ExpectRange("repetitionPenalty", {0, kTwoTo31 - 1}, {-1, kTwoTo31});
  action.ExpectRange("cancelWindowStart", {0, 0.82}, {-0.1, 1.1});
  action.ExpectRange("cancelWindowEnd", {0.21, 1}, {0.2, 1.1});
  action.ExpectRange("rootMotionScaleMax", {0.53, 4}, {0.52, 4.01});
  action.ExpectRange("minSurfaceNormalY", {-1, 1}, {-1.01, 1.01});
  action.ExpectRange("maxSlopeRadians", {0, 3.141592653589793, 3.1415927}, {-0.1, 3.1416});
  action.ExpectRange("contactConstraints.0.maxWeight", {0, 1}, {-0.1, 1.1});
  action.ExpectRange("sourceModes", {1, 7}, {0});
  action.ExpectRefusal("id", "");
  action.ExpectRefusal("animation.rootBone", "");
  action.ExpectRefusal("branchWindows.0.comboTag", "other");
  for (const char* path : {"requiredNotifies", "tags", "requiredSupportTags", "comboTags",
                           "requiredConditionTags", "eventMetadata"})
    action.ExpectSet(path);
}

TEST(Refusals, UnknownEnumValues) {
  const Sample action("action/every_field");
  action.ExpectRefusal("kind", "Vault", "parse_error");
  action.ExpectRange("sourceModes", {}, {-1, 8, 257}, "parse_error");
  action.ExpectRange("requiredCommand", {0, 5}, {-1, 6, 256}, "parse_error");
  action.ExpectRange("probeRecipe", {0, 5}, {-1, 6}, "parse_error");
  action.ExpectRange("trajectory", {0, 3}, {-1, 4}, "parse_error");
  action.ExpectRange("landingPolicy", {0, 2}, {-1, 3}, "parse_error");
  action.ExpectRange("terminalVelocityPolicy", {0, 2}, {-1, 3}, "parse_error");
  action.ExpectRange("contactConstraints.0.target", {0, 4}, {-1, 5}, "parse_error");
  Sample("profile/every_field").ExpectRange("staminaPolicy", {0, 2}, {-1, 3}, "parse_error");
  Sample("graph/every_field").ExpectRefusal("nodes.1.kind", "shimmy", "parse_error");
  Sample("graph/every_field").ExpectRefusal("edges.2.kind", "ledge", "parse_error");
}

TEST(Refusals, Windows) {
  const Sample action("action/every_field");
  for (const std::string window : {"warpWindows.1", "branchWindows.0", "contactConstraints.0"}) {
    const std::string refused = "invalid_argument at " + window;
    EXPECT_EQ(action.With(window + ".start", -0.1), refused);
    EXPECT_EQ(action.With(window + ".start", action.At(window + ".end")), refused);
    EXPECT_EQ(action.With(window + ".end", 1.1), refused);
    EXPECT_EQ(action.With(window + ".end", 1), "ok");
  }
  EXPECT_EQ(action.With("warpWindows.0.end", 0.41), "invalid_argument at warpWindows.1");
  EXPECT_EQ(action.With("warpWindows.0.vertical", false), "invalid_argument at warpWindows.0");
  EXPECT_EQ(action.With("branchWindows.1", action.At("branchWindows.0")), "ok");
  EXPECT_EQ(action.With("contactConstraints.1", action.At("contactConstraints.0")), "ok");
}

TEST(Refusals, ProfileRanges) {
  const Sample profile("profile/every_field");
  for (const char* path : {"skin", "maxWarpResidual", "dropInitialSpeed", "maxPelvisDeviation",
                           "groundAcceleration", "groundBraking"})
    profile.ExpectRange(path, {0}, {-1e-6});
  for (const char* path : {"capsuleRadius", "maxProbeDistance", "maxObstacleHeight",
                           "maxPlatformSpeed", "gravity", "jumpSpeed"})
    profile.ExpectRange(path, {1e-6}, {0, -1});
  for (const char* path : {"minTopNormalY", "airControl", "autoAssistStrength"})
    profile.ExpectRange(path, {0, 1}, {-0.01, 1.01});
  profile.ExpectRange("capsuleHeight", {0.9}, {0.5});
  profile.ExpectRange("compactCapsuleHeight", {0.51, 1.7}, {0.5, 1.71});
  profile.ExpectRange("inputBufferTicks", {1, 1e6}, {0, 1e6 + 1, 2 * kTwoTo31 + 8});
  profile.ExpectRange("coyoteTicks", {0, 1e6}, {-1, 1e6 + 1});
  profile.ExpectRange("pathValidationSegments", {2, 64}, {1, 65});
  profile.ExpectRange("probeSectors", {1, 64}, {0, 65});
  profile.ExpectRange("maxCandidates", {1, 8}, {0, 9});
  profile.ExpectRange("maxTotalWarpBudget", {0.6}, {-1});
  for (const auto& weight : profile.At("scoreWeights").items())
    profile.ExpectRange("scoreWeights." + weight.key(), {0, kTwoTo31 - 1}, {-1, kTwoTo31});
  for (const char* path : {"queryFilter.categoryBits", "queryFilter.maskBits"})
    profile.ExpectRange(path, {0, 2 * kTwoTo31 - 1}, {-1, 2 * kTwoTo31});
  for (const char* path : {"queryFilter.ignoredBodyId", "queryFilter.ignoredShapeId"})
    profile.ExpectRange(path, {-kTwoTo31, kTwoTo31 - 1}, {-kTwoTo31 - 1, kTwoTo31});
  for (const char* path : {"defaultActionIds", "allowedActionTags", "deniedActionTags"})
    profile.ExpectSet(path);
}

TEST(Refusals, ProfileRulesThatSpanFields) {
  const Sample profile("profile/every_field");
  profile.ExpectRefusal("staminaAdapter", "");
  profile.ExpectRefusal("defaultActionIds.0", "down", "not_found");
  profile.ExpectRefusal("actions.0.minSpeed", -1);
  profile.ExpectRange("actions.0.horizontalWarpBudget", {0.80009}, {0.8002});
  profile.ExpectRange("actions.0.verticalWarpBudget", {0.80009}, {0.8002});
  EXPECT_EQ(profile.With("actions.1", profile.At("actions.0")), "already_exists at actions.1.id");
  // A default is bound too.
  EXPECT_EQ(Sample("profile/version_3").With("capsuleHeight", 1.1),
            "invalid_argument at compactCapsuleHeight");
}

TEST(Refusals, GraphRules) {
  const Sample graph("graph/every_field");
  for (const char* path : {"id", "sourceGeometryContentId", "buildSettingsHash", "edges.1.from"})
    graph.ExpectRefusal(path, "");
  graph.ExpectRefusal("nodes", json::array());
  graph.ExpectRefusal("nodes.1.id", "", "already_exists");
  graph.ExpectRefusal("nodes.1.id", "n.2", "already_exists");
  graph.ExpectRange("nodes.1.occupancySlots", {1, 8}, {0, 9, 2 * kTwoTo31 + 1});
  graph.ExpectRefusal("nodes.1.occupancySlots", -1, "parse_error");
  graph.ExpectRefusal("nodes.0.feetSocket", json::array({1, 2}), "parse_error");
  graph.ExpectRefusal("nodes.0.feetSocket", json::array({1, 2, 3, 4}), "parse_error");
  graph.ExpectRefusal("edges.0.to", "nowhere");
  graph.ExpectRefusal("edges.0.to", "n.2");
  graph.ExpectSet("nodes.0.tags");
  graph.ExpectSet("edges.1.requiredTags");
  EXPECT_EQ(graph.With("edges.0.kind", "jump"), "already_exists at edges.1");
  EXPECT_EQ(graph.With("edges.2.kind", "jump"), "ok");

  const std::string skewed = "invalid_argument at nodes.0.frame";
  EXPECT_EQ(graph.With("nodes.0.localNormal.2", -1.009), "ok");
  EXPECT_EQ(graph.With("nodes.0.localNormal.2", -1.011), skewed);
  EXPECT_EQ(graph.With("nodes.0.localTangent.0", -0.989), skewed);
  EXPECT_EQ(graph.With("nodes.0.localTangent.2", 0.019), "ok");
  EXPECT_EQ(graph.With("nodes.0.localTangent.2", 0.021), skewed);
}

TEST(Refusals, BakeRules) {
  const Sample request("bake_request/pillar");
  const json zero = json::array({0, 0, 0});
  for (const char* path : {"graphId", "sourceGeometryContentId", "ledges.0.id", "ladders.0.id"})
    request.ExpectRefusal(path, "");
  for (const char* path : {"settings.handSpacing", "settings.hangingFeetDrop",
                           "ladders.0.rungSpacing", "ladders.0.width"})
    request.ExpectRange(path, {1e-6}, {0, -1});
  request.ExpectRange("settings.ladderMountOffset", {0}, {-1e-6});
  request.ExpectRange("settings.occupancySlots", {1, 8}, {-1, 0, 9});
  request.ExpectRange("ladders.0.rungCount", {2, 1024}, {1, 1025, 1e15});
  request.ExpectRefusal("ladders.0.id", "cap", "already_exists");
  request.ExpectRefusal("ladders.0.localUp", zero);
  request.ExpectRefusal("ladders.0.localUp", json::array({-8, -2, 0}));
  request.ExpectRefusal("ladders.0.localNormal", zero);
  request.ExpectRefusal("ledges.0.points", json::array({zero}));
  request.ExpectRefusal("ledges.0.points.1", request.At("ledges.0.points.0"));
  request.ExpectRefusal("ledges.0.points.3", request.At("ledges.0.points.0"));
  request.ExpectRefusal("ledges.0.localNormals", json::array({json::array({0, 0, 1})}));
  request.ExpectRefusal("ledges.0.localNormals.2", zero);
  request.ExpectSet("ledges.0.tags");
  request.ExpectSet("ladders.0.tags");
  EXPECT_EQ(request.With("ledges.0.localNormals", json::array()),
            "invalid_argument at ledges.0.localNormal");
  EXPECT_EQ(request.With("ledges.0.localNormals.0", json::array({1, 0, 0})),
            "invalid_argument at ledges.0.points.0");
  EXPECT_EQ(request.With("ledges.0.id", "leaning.rung"), "already_exists at ladders.0.id");
  EXPECT_EQ(request.With("ladders.0.rungSpacing", 3e38), "invalid_argument at ladders.0");

  Sample no_ladders = request;
  no_ladders.Set("ladders", json::array());
  no_ladders.ExpectRefusal("ledges", json::array());
}

}  // namespace
}  // namespace foothold::climbing
