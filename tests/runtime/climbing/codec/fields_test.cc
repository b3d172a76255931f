// The kinds of field that only snapshots have.
#include "runtime/climbing/codec/fields.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <cmath>

namespace foothold::climbing {
namespace {

struct SavedState {
  int version = 0;
  uint64_t tick = 0;
  double time = 0;
  Vec3 feet;
  std::optional<Action> action;
  std::optional<bool> extra;
};

void Describe(Fields& fields, SavedState& state) {
  state.version = fields.Envelope(DocumentKind::kSnapshot);
  fields.RequiredIf(state.version >= 1, "tick", state.tick);
  fields.Optional("time", state.time).Optional("feet", state.feet);
  fields.Optional("action", state.action).Omittable("extra", state.extra);
}

Result<SavedState> ReadState(const std::string& json) {
  SavedState state;
  FOOTHOLD_RETURN_IF_ERROR(Fields::Read(json, [&](Fields& fields) { fields.Value(state); }, {}));
  return state;
}

Result<SavedState> StateOfVersion(const std::string& rest) {
  return ReadState(R"({"schemaId": "evengine.climbing-runtime", "schemaVersion": )" + rest + "}");
}

RC_GTEST_PROP(Fields, DoublesAndTicksSurviveBitForBit, ()) {
  const uint64_t bits = *rc::gen::resize(100, rc::gen::arbitrary<uint64_t>());
  const double number = *rc::gen::element(std::bit_cast<double>(bits), 0.0, -0.0);
  RC_PRE(std::isfinite(number));
  const SavedState state =
      *ReadState(WriteDocument(SavedState{4, bits, number, {number, number, number}}));
  RC_ASSERT(state.tick == bits);
  for (const double read : {state.time, state.feet.x, state.feet.y, state.feet.z})
    RC_ASSERT(std::bit_cast<uint64_t>(read) == std::bit_cast<uint64_t>(number));
}

TEST(Fields, AnEmptyOptionalIsNullOrAbsent) {
  const std::string empty = WriteDocument(SavedState{.feet = {1, 0, 3}});
  EXPECT_THAT(empty, testing::HasSubstr("\"action\": null,\n  \"feet\": [1.0, 3.0, 0.0]"));
  EXPECT_FALSE(ReadState(empty)->action || ReadState(empty)->extra);

  const SavedState full =
      *ReadState(WriteDocument(SavedState{.action = Action{"a"}, .extra = false}));
  EXPECT_EQ(full.action, Action{"a"});
  EXPECT_EQ(full.extra, false);
}

TEST(Fields, TheVersionDecidesWhatIsRequired) {
  EXPECT_EQ(StateOfVersion("0")->version, 0);
  EXPECT_EQ(StateOfVersion("1").error().ToString(), "tick: is missing");
  EXPECT_EQ(StateOfVersion("5").error().code, "unknown_version");
  EXPECT_EQ(StateOfVersion("-1").error().code, "parse_error");
}

TEST(Fields, AnUnsignedIsAStringOfDigits) {
  for (const std::string bad :
       {"1", R"("")", R"("-1")", R"("+1")", R"("1 ")", R"("18446744073709551616")"})
    EXPECT_EQ(StateOfVersion("4, \"tick\": " + bad).error().where, "tick") << bad;
}

}  // namespace
}  // namespace foothold::climbing
