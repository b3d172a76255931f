// What the four documents mean, and how they are written.
#include "foothold/climbing/codec/documents.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>
#include <string>

#include "tests/support/files.h"

namespace foothold::climbing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string Seed(const std::string& name) { return Contents("fuzz/corpus/" + name + ".json"); }

std::string Replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

template <typename T>
void ExpectMeaning(Result<T> (*decode)(std::string_view, std::vector<Error>*),
                   const std::string& json, const T& expected) {
  std::vector<Error> warnings;
  EXPECT_EQ(*decode(json, &warnings), expected);
  EXPECT_TRUE(warnings.empty());
  const std::string canonical = Encode(expected);
  EXPECT_EQ(*decode(canonical, nullptr), expected);
  EXPECT_EQ(Encode(*decode(canonical, nullptr)), canonical);
}

TEST(Documents, EveryFieldOfAnActionIsReadAndWritten) {
  const Action expected = {
      .id = "hop",
      .kind = Kind::kLedgeJump,
      .min_height = 0.11F,
      .max_height = 1.12F,
      .min_speed = 0.13F,
      .min_depth = 0.31F,
      .max_depth = 3.2F,
      .min_distance = 0.33F,
      .max_distance = 3.4F,
      .min_surface_normal_up = -0.35F,
      .max_slope_radians = 0.36F,
      .max_curvature = 3.7F,
      .source_modes = kAirborne | kClimbing,
      .required_command = Command::kCrouch,
      .probe_recipe = Recipe::kGround,
      .tags = {"parkour"},
      .required_support_tags = {"material:2"},
      .required_condition_tags = {"unhurt"},
      .required_notifies = {"land", "contact.left_hand"},
      .stamina_cost = 3.9F,
      .selection_bias = -3,
      .repetition_penalty = 38,
      .combo_tags = {"chain"},
      .duration_ns = 9007199254740993,  // No double holds it.
      .trajectory = PathShape::kAnchorToAnchor,
      .landing_forward = 0.14F,
      .apex_height = 0.16F,
      .hang_body_offset = 0.17F,
      .hang_feet_below_ledge = 1.18F,
      .hand_spacing = 0.19F,
      .cancel_window_start = 0.21F,
      .cancel_window_end = 0.82F,
      .landing_policy = LandingPolicy::kStop,
      .terminal_velocity_policy = TerminalVelocityPolicy::kRemoveUpward,
      .root_motion_scale_min = 0.53F,
      .root_motion_scale_max = 2.24F,
      .max_translation_warp_per_tick = 0.25F,
      .max_yaw_warp_radians_per_tick = 0.26F,
      .horizontal_warp_budget = 0.27F,
      .vertical_warp_budget = 0.28F,
      .facing_warp_budget_radians = 0.29F,
      .warp_windows = {{0.1F, 0.4F, false, true, false}, {0.4F, 0.9F, true, false, false}},
      .animation = {"hop_clip", "hop_node", "Hips", true},
      .branch_windows = {{0.6F, 0.7F, "chain"}},
      .contact_constraints = {{Limb::kRightFoot, 0.2F, 0.3F, 0.75F}},
      .camera_cue = "shake",
      .event_metadata = {"dust"},
      .unknown_keys = {{"x-editor", R"({"notes":["é",null,18446744073709551615],"zoom":2.0})"}}};
  ExpectMeaning(DecodeAction, Seed("action/every_field"), expected);
}

TEST(Documents, EveryFieldOfAProfileIsReadAndWritten) {
  const Profile expected = {.capsule_radius = 0.25F,
                            .capsule_height = 1.7F,
                            .compact_capsule_height = 0.9F,
                            .skin = 0.02F,
                            .query_filter = {0xf0000000, 15, 11, 12},
                            .ground_acceleration = 21,
                            .ground_braking = 22,
                            .air_control = 0.23F,
                            .gravity = 9.81F,
                            .jump_speed = 4.5F,
                            .input_buffer_ticks = 9,
                            .coyote_ticks = 4,
                            .max_probe_distance = 1.3F,
                            .max_obstacle_height = 2.4F,
                            .min_top_normal_up = 0.55F,
                            .path_validation_segments = 10,
                            .probe_sectors = 3,
                            .max_candidates = 5,
                            .auto_assist_strength = 0.26F,
                            .score_weights = {1, 2, 3, 4, 5, 6, 7},
                            .default_action_ids = {"up"},
                            .allowed_action_tags = {"quiet", "parkour"},
                            .denied_action_tags = {"risky"},
                            .stamina_policy = StaminaPolicy::kRequireProvider,
                            .stamina_adapter = "lungs",
                            .max_warp_residual = 0.16F,
                            .max_total_warp_budget = 0.8F,
                            .max_pelvis_deviation = 0.31F,
                            .max_platform_speed = 7.5F,
                            .drop_initial_speed = 1.1F,
                            .camera_cue_profile = "close",
                            .actions = {{.id = "up"}},
                            .unknown_keys = {{"x-editor", "[1,{}]"}}};
  ExpectMeaning(DecodeProfile, Seed("profile/every_field"), expected);
}

TEST(Documents, AGraphIsSortedAndTurnedZUpInEitherVersion) {
  const Grip pole = {{0, -5, 2}, {1, 0, 0}, {0, 1, 0}, {0, -5, 2.1F}, {0, -5, 1.9F}, {0, -5, 0.5}};
  const Grip bar = {{1, -3, 2}, {0, 1, 0}, {-1, 0, 0}, {1.25, -3, 2}, {0.75, -3, 2}, {1, -3, 0.5}};
  GraphDefinition expected = {
      .id = "yard",
      .source_geometry_content_id = "yard-1",
      .build_settings_hash = "by hand",
      .nodes = {{"n.10", NodeKind::kPole, pole},
                {"n.2", NodeKind::kBar, bar, 3, {"iron", "wet"}, {{"x-colour", R"("red")"}}}},
      .edges = {{"n.10", "n.2", EdgeKind::kSwing},
                {"n.2", "n.10", EdgeKind::kJump, true, {"iron", "wet"}, {{"x-cost", "2"}}},
                {"n.2", "n.10", EdgeKind::kDrop}},
      .unknown_keys = {{"x-editor", "true"}}};
  const std::string json = Seed("graph/every_field");
  ExpectMeaning(DecodeGraph, json, expected);
  ExpectMeaning(DecodeGraph, Replaced(json, "Version\": 2", "Version\": 1"), expected);

  const std::string canonical = Encode(expected);
  std::swap(expected.nodes[0], expected.nodes[1]);
  expected.nodes[0].grip.normal = -Vec3{0, -1, 0};
  EXPECT_EQ(Encode(expected), canonical);
  EXPECT_THAT(canonical, Not(HasSubstr("-0.0")));
}

TEST(Documents, EveryFieldOfABakeRequestIsReadAndWritten) {
  const BakeRequest expected = {
      .graph_id = "pillar",
      .source_geometry_content_id = "pillar-1",
      .settings = {0.5F, 1.5F, 0.25F, 2},
      .ledges = {{.id = "cap",
                  .points = {{1, 1, 2}, {-1, 1, 2}, {-1, -1, 2}, {1, -1, 2}},
                  .normal = {0, 0, 0},
                  .normals = {{1, 1, 0}, {-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}},
                  .closed = true}},
      .ladders = {
          {"leaning", {2, -0.5, 0.25}, {-1, 0, 4}, {4, 0, 1}, 0.375F, 0.625F, 3, {"wood", "old"}}}};
  ExpectMeaning(DecodeBakeRequest, Seed("bake_request/pillar"), expected);
}

TEST(Documents, Version3GetsTheDefaultsAndIsWrittenAsVersion4) {
  ExpectMeaning(DecodeProfile, Seed("profile/version_3"), Profile{});
  ExpectMeaning(DecodeAction, Seed("action/version_3"), Action{.id = "up"});
  EXPECT_THAT(Encode(Profile{}), HasSubstr("\"schemaVersion\": 4,\n"));
  const std::string full = Seed("action/every_field");
  EXPECT_EQ(*DecodeAction(Replaced(full, "Version\": 4", "Version\": 3")), *DecodeAction(full));
}

TEST(Documents, TheAcceptanceFilesLoad) {
  const Profile profile = *DecodeProfile(Contents("tests/acceptance/parkour.json"));
  EXPECT_FALSE(profile.actions.empty());
  const GraphDefinition graph = *DecodeGraph(Contents("tests/acceptance/ledge.json"));
  EXPECT_EQ(graph.nodes[1].grip.position, (Vec3{1, 0.25, 1.5}));
}

TEST(Documents, TheCanonicalFormIsPinned) {
  EXPECT_EQ(Encode(BakeRequest{"g", "a\"\n", {}, {{"l", {{0, 0, 1e-7}, {1, 2, 3e10}}}}}), R"({
  "graphId": "g",
  "ladders": [],
  "ledges": [
    {
      "closed": false,
      "id": "l",
      "localNormal": [0.0, 0.0, -1.0],
      "localNormals": [],
      "points": [
        [0.0, 1e-07, 0.0],
        [1.0, 3e+10, -2.0]
      ],
      "tags": []
    }
  ],
  "schemaId": "evengine.climbing-anchor-bake-request",
  "schemaVersion": 1,
  "settings": {
    "handSpacing": 0.42,
    "hangingFeetDrop": 1.45,
    "ladderMountOffset": 0.45,
    "occupancySlots": 1
  },
  "sourceGeometryContentId": "a\"\n"
}
)");
}

float AfterRoundTrip(float number) {
  return DecodeBakeRequest(Encode(BakeRequest{.settings = {number}}))->settings.hand_spacing;
}

RC_GTEST_PROP(Documents, EveryFloatSurvives, ()) {
  const auto number = std::bit_cast<float>(*rc::gen::resize(100, rc::gen::arbitrary<uint32_t>()));
  RC_PRE(std::isfinite(number));
  RC_ASSERT(AfterRoundTrip(number) == number);
}

TEST(Documents, AwkwardFloatsSurvive) {
  // The shortest digits of the last one give its neighbour when they are read through a double.
  for (const float number : {3.4028235e38F, -3.4028235e38F, 1e-45F, 7.038531e-26F})
    EXPECT_EQ(AfterRoundTrip(number), number);
}

TEST(Documents, UnknownKeysSurviveOnlyAtTheRootsOfDefinitions) {
  std::string json = Replaced(Seed("profile/every_field"), R"("id")", R"("x-kept": 1, "id")");
  json = Replaced(json, R"("maskBits")", R"("x-lost": 1, "maskBits")");
  const std::string canonical = Encode(*DecodeProfile(json));
  EXPECT_THAT(canonical, HasSubstr("\n      \"x-kept\": 1\n"));
  EXPECT_THAT(canonical, Not(HasSubstr("x-lost")));
}

TEST(Documents, WhatAProgramCallsUnknownCannotSpoilTheDocument) {
  const Action action = {.id = "a", .unknown_keys = {{"id", "7"}, {"note", "{oops"}}};
  EXPECT_EQ(*DecodeAction(Encode(action)),
            (Action{.id = "a", .unknown_keys = {{"note", R"("{oops")"}}}));
}

TEST(Documents, AMisspeltKeyIsPointedOut) {
  const std::string json = Seed("profile/every_field");
  std::vector<Error> warnings;
  EXPECT_EQ(DecodeProfile(Replaced(json, "jumpSpeed", "jump_speed"), &warnings)->jump_speed, 7);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_EQ(warnings[0].ToString(), "jump_speed: unknown key; did you mean 'jumpSpeed'?");
  EXPECT_EQ(DecodeProfile(Replaced(json, "minSpeed", "minSped")).error().ToString(),
            "actions.0.minSpeed: is missing, and 'minSped' is unknown; did you mean 'minSpeed'?");
}

TEST(Documents, TheKindComesFromTheSchemaId) {
  EXPECT_EQ(*KindOfDocument(Seed("profile/version_3")), DocumentKind::kProfile);
  EXPECT_EQ(*KindOfDocument(Seed("action/version_3")), DocumentKind::kAction);
  EXPECT_EQ(*KindOfDocument(Seed("graph/every_field")), DocumentKind::kGraph);
  EXPECT_EQ(*KindOfDocument(Seed("bake_request/pillar")), DocumentKind::kBakeRequest);
  EXPECT_EQ(*KindOfDocument(R"({"schemaId": "evengine.climbing-runtime"})"),
            DocumentKind::kSnapshot);
  EXPECT_THAT(KindOfDocument(R"({"schemaId": "evengine.climbing-profil"})").error().message,
              HasSubstr("did you mean 'evengine.climbing-profile'?"));
  EXPECT_EQ(KindOfDocument("[]").error().message, "expected an object, not a list");
}

TEST(Documents, TextThatIsNotStrictJsonIsRefusedWithItsPlace) {
  const auto refusal = [](const std::string& json) {
    const Error error = DecodeAction(json).error();
    EXPECT_EQ(error.code, "parse_error");
    return error.ToString();
  };
  EXPECT_THAT(refusal("{\n  \"é\": 1,\n  \"é2\" 1}"),
              HasSubstr("line 3, column 8: not valid JSON"));
  EXPECT_THAT(refusal(""), HasSubstr("line 1, column 1: not valid JSON"));
  EXPECT_THAT(refusal("{} {}"), HasSubstr("line 1, column 4"));
  EXPECT_THAT(refusal(std::string("{}\0{", 4)), HasSubstr("NUL"));
  EXPECT_THAT(refusal("{\"id\": \"\xff\"}"), HasSubstr("UTF-8"));
  EXPECT_THAT(refusal(R"({"id": "\ud800"})"), HasSubstr("surrogate"));
  EXPECT_THAT(refusal(R"({"a": [{"b": 1, "b": 1}]})"), HasSubstr("the key a.0.b is given twice"));
  EXPECT_THAT(refusal(R"({"a": [1, NaN]})"), HasSubstr("a.1 must be a finite number"));
  EXPECT_THAT(refusal(R"({"a": -Infinity})"), HasSubstr("a must be a finite number"));
  EXPECT_THAT(refusal(R"({"a": 1e999})"), HasSubstr("a must be a finite number"));
  EXPECT_THAT(refusal(std::string(1'000'000, '[')), HasSubstr("column 65: nested more than 64"));
}

TEST(Documents, NestingMayReach64) {
  const auto nested = [](size_t depth) {
    const std::string value = std::string(depth - 1, '[') + std::string(depth - 1, ']');
    return DecodeAction(Replaced(Seed("action/version_3"), "{", "{\"deep\": " + value + ","));
  };
  EXPECT_EQ(*DecodeAction(Encode(*nested(64))), *nested(64));
  EXPECT_FALSE(nested(65).ok());
}

TEST(Documents, AFieldHasALine) {
  const std::string json = "{\"ab\": 0,\n\"a\": [\n1\n,\n{\n\"b\": 2}],\n\"b\": 3}";
  std::vector<std::optional<int>> lines;
  for (const char* path : {"a", "a.0", "a.1", "a.1.b", "a.1.missing", "b", "missing", ""})
    lines.push_back(LineOfField(json, path));
  EXPECT_THAT(lines, ElementsAre(2, 3, 5, 6, 5, 7, std::nullopt, std::nullopt));
}

}  // namespace
}  // namespace foothold::climbing
