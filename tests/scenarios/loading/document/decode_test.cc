#include "scenarios/loading/document/decode.h"

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/unknown_field_set.h>

#include <string>
#include <string_view>

#include "tests/scenarios/helpers.h"
#include "tests/support/files.h"

namespace foothold::scenarios {
namespace {

using google::protobuf::TextFormat;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::string Printed(const Message& message) {
  std::string text;
  EXPECT_TRUE(TextFormat::PrintToString(message, &text));
  return text;
}

// The message as text, or the fault.
template <typename T = v1::Scenario>
std::string Decoded(std::string_view bytes, Format format) {
  T message;
  Places places("s");
  const Status status = Decode(bytes, format, {message, places});
  return status.ok() ? Printed(message) : Fault(status);
}

std::string Text(std::string_view bytes) { return Decoded(bytes, Format::kText); }
std::string Json(std::string_view bytes) { return Decoded(bytes, Format::kJson); }
std::string Binary(std::string_view bytes) { return Decoded(bytes, Format::kBinary); }

template <typename T>
void ExpectEveryEncodingToDecode(const T& message) {
  const std::string expected = Printed(message);
  EXPECT_EQ(Decoded<T>(expected, Format::kText), expected);
  EXPECT_EQ(Decoded<T>(message.SerializeAsString(), Format::kBinary), expected);
  for (const bool other_style : {false, true}) {
    google::protobuf::json::PrintOptions options;
    options.preserve_proto_field_names = other_style;
    options.always_print_enums_as_ints = other_style;
    options.add_whitespace = other_style;
    std::string json;
    ASSERT_TRUE(google::protobuf::json::MessageToJsonString(message, &json, options).ok());
    EXPECT_EQ(Decoded<T>(json, Format::kJson), expected);
  }
}

TEST(Decode, AgreesWithProtobufOnAScenario) {
  const std::string text = Contents("fuzz/corpus/scenario/everything.txtpb");
  v1::Scenario reference;
  ASSERT_TRUE(TextFormat::ParseFromString(text, &reference));
  EXPECT_EQ(Text(text), Printed(reference));
  ExpectEveryEncodingToDecode(reference);
}

TEST(Decode, AgreesWithProtobufOnAnotherKindOfMessage) {
  google::protobuf::FileDescriptorProto file;
  google::protobuf::FileDescriptorProto::descriptor()->file()->CopyTo(&file);
  file.add_public_dependency(-4);
  file.mutable_source_code_info()->add_location()->add_path(7);  // A packed list.
  ExpectEveryEncodingToDecode(file);
}

TEST(Decode, TakesWholeNumbersWrittenAsDecimals) {
  EXPECT_EQ(Text("max_ticks: 4.0 seed: 1e3"), "seed: 1000\nmax_ticks: 4\n");
  EXPECT_EQ(Json(R"({"maxTicks": "4.0", "seed": 18446744073709551615.0})"),
            "seed: 18446744073709551615\nmax_ticks: 4\n");
  EXPECT_THAT(Text("max_ticks: 4.5"), HasSubstr("max_ticks: must be a whole number, not '4.5'"));
  EXPECT_THAT(Text("max_ticks: -1"), HasSubstr("must be at least 0"));
  EXPECT_THAT(Text("max_ticks: 4294967296"), HasSubstr("must be at most 4294967295"));
  EXPECT_THAT(Text("seed: 9.007199254740993e15"), HasSubstr("must be a whole number"));
  EXPECT_THAT(Text("max_ticks: 0100"), HasSubstr("0100 would be octal for 64"));
}

TEST(Decode, NamesTheLineThePathAndTheLikelyWord) {
  EXPECT_EQ(
      Text("agents {}\nagents {\n  strat {}\n}"),
      "[scenario.unknown_field] s:3: agents[1]: unknown field 'strat'; did you mean 'start'?");
  EXPECT_EQ(
      Json("{\"agents\": [{},\n{\n\"strat\": {}}]}"),
      "[scenario.unknown_field] s:3: agents[1]: unknown field 'strat'; did you mean 'start'?");
  EXPECT_EQ(Text("world {\nbodies { motion: DINAMIC } }"),
            "[scenario.invalid_value] s:2: world.bodies[0].motion: must be one of STATIC, "
            "KINEMATIC, DYNAMIC, not 'DINAMIC'; did you mean 'DYNAMIC'?");
  EXPECT_THAT(Json("{\n\"seed\": 1.5\n}"), StartsWith("[scenario.invalid_value] s:2: seed:"));
}

TEST(Decode, RefusesBrokenText) {
  EXPECT_EQ(Text("\nworld {\ngrid {}\n"),
            "[scenario.syntax] s:2: world: the closing '}' is missing");
  EXPECT_THAT(Text("\nname: \"abc\nseed: 1"), StartsWith("[scenario.syntax] s:2: "));
  EXPECT_THAT(Text("name: “abc”"), HasSubstr("curly quote"));
  EXPECT_THAT(Text("name: abc"), HasSubstr("name: must be text in quotes, not the bare word"));
  EXPECT_THAT(Text("name: \"\\xff\""), HasSubstr("must be text in UTF-8"));
  EXPECT_THAT(Text("seed = 1"), HasSubstr("expected ':' after 'seed', found '='"));
  EXPECT_THAT(Text("seed: [1]"), HasSubstr("must be a whole number, not a list"));
  EXPECT_THAT(Text("world: 3"), HasSubstr("must be a group of fields in braces"));
  EXPECT_THAT(Text("world { grid { cell_size: 0,5 } }"), HasSubstr("found '5'"));
  EXPECT_THAT(Text("}"), HasSubstr("expected a field's name, found '}'"));
}

TEST(Decode, RefusesBrokenJson) {
  EXPECT_THAT(Json("{\"seed\": 1,\n}"), StartsWith("[scenario.syntax] s:2: not valid JSON: "));
  for (const std::string number : {"NaN", "-Infinity", "1e999"}) {
    EXPECT_THAT(Json(R"({"agents": [{"start": {"x": )" + number + "}}]}"),
                HasSubstr("s:1: agents[0].start.x: must be a finite number"));
  }
  EXPECT_THAT(Json("{\n  \"seed\": 1 \"name\": \"a\"\n}"),
              HasSubstr("s:2: not valid JSON: the error is at the end of '\"seed\": 1 \"name\"'"));
  EXPECT_THAT(Json("{\"world\": {"), HasSubstr("s:1: world: not valid JSON: the text ends before"));
  EXPECT_THAT(Json(""), HasSubstr("not valid JSON"));
  EXPECT_THAT(Json("{} {}"), HasSubstr("not valid JSON"));
  EXPECT_THAT(Json("[]"), HasSubstr("must be a JSON object"));
  EXPECT_THAT(Json(R"({"agents": [[]]})"), HasSubstr("not a list"));
  EXPECT_THAT(Json(R"({"agents": [null]})"), HasSubstr("not 'null'"));
  EXPECT_THAT(Json(R"({"world": {"grid": {"costs": {"~": {}}}}})"), HasSubstr("must be a number"));
}

TEST(Decode, ANullIsNoMemberOfAOneof) {
  const std::string goal_alone = Json(R"({"agents": [{"goal": {"x": 1}}]})");
  EXPECT_EQ(Json(R"({"agents": [{"goal": {"x": 1}, "chase": null}]})"), goal_alone);
  EXPECT_EQ(Json(R"({"agents": [{"chase": null, "goal": {"x": 1}}]})"), goal_alone);
  EXPECT_THAT(Json(R"({"agents": [{"chase": "b", "goal": {}}]})"),
              HasSubstr("[scenario.conflict]"));
}

TEST(Decode, NeverDropsOneOfTwoValues) {
  EXPECT_EQ(Text("seed: 0\nseed: 1"), "[scenario.conflict] s:2: seed: is given twice");
  EXPECT_THAT(Json(R"({"maxTicks": 1, "max_ticks": 2})"), HasSubstr("is given twice"));
  EXPECT_THAT(Text("agents { goal {} chase: 'b' }"), HasSubstr("either 'goal' or 'chase'"));
  EXPECT_THAT(Json(R"({"world": {"grid": {"costs": {"~": 1, "~": 2}}}})"),
              HasSubstr("world.grid.costs[\"~\"]: is given twice"));
}

TEST(Decode, RefusesBrokenBinary) {
  EXPECT_EQ(Binary("\x42\x02\x78\x01"),
            "[scenario.unknown_field] s: agents[0]: unknown field number 15");
  EXPECT_THAT(Binary("\x42\x05\x0a"), HasSubstr("agents[0]: is cut short"));
  EXPECT_THAT(Binary("\x08\x01"), HasSubstr("name: is cut short, damaged"));
  EXPECT_THAT(Binary("\x0a\x01\xff"), HasSubstr("name: must be text in UTF-8"));
}

TEST(Decode, AcceptsACutBinaryFileOnlyIfProtobufDoes) {
  const std::string whole = Contents("fuzz/corpus/scenario/everything.binpb");
  for (size_t size = 1; size < whole.size(); ++size) {
    const std::string cut = whole.substr(0, size);
    if (google::protobuf::UnknownFieldSet().ParseFromString(cut)) {
      EXPECT_THAT(Binary(cut), testing::Not(StartsWith("["))) << size;
    } else {
      EXPECT_THAT(Binary(cut), HasSubstr("is cut short")) << size;
    }
  }
}

TEST(Decode, StopsAtTheLimitOfAList) {
  std::string text;
  std::string json = "{\"agents\": [";
  std::string binary;
  for (int i = 0; i <= kMostAgents; ++i) {
    text += "agents {}";
    json += "{},";
    binary.append("\x42\x00", 2);
  }
  // What follows the limit is never reached.
  for (const std::string& fault : {Text(text + "?"), Json(json + "?"), Binary(binary + "\xff")}) {
    EXPECT_THAT(fault, HasSubstr("agents: exceeds the limit of 100,000 agents"));
  }
}

TEST(Decode, StopsAtTheLimitOfNesting) {
  using google::protobuf::DescriptorProto;
  DescriptorProto root;
  DescriptorProto* deepest = &root;
  for (int depth = 1; depth < kMostNesting; ++depth) deepest = deepest->add_nested_type();
  EXPECT_EQ(Decoded<DescriptorProto>(Printed(root), Format::kText), Printed(root));

  deepest->add_nested_type();
  EXPECT_THAT(Decoded<DescriptorProto>(Printed(root), Format::kText), HasSubstr("64 levels"));
  EXPECT_THAT(Decoded<DescriptorProto>(root.SerializeAsString(), Format::kBinary),
              HasSubstr("64 levels"));
}

}  // namespace
}  // namespace foothold::scenarios
