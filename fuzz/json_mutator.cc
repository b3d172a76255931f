#include "fuzz/json_mutator.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/text_of.h"
#include "runtime/climbing/codec/json_text.h"
#include "runtime/core/random.h"

// libFuzzer's own mutator, which knows the dictionary.
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace foothold {
namespace {

using climbing::Json;

constexpr auto kAwkwardValues = std::to_array<std::string_view>({"null",
                                                                 "true",
                                                                 "false",
                                                                 "[]",
                                                                 "{}",
                                                                 R"("")",
                                                                 R"("0")",
                                                                 R"("18446744073709551615")",
                                                                 "0",
                                                                 "1",
                                                                 "-1",
                                                                 "2",
                                                                 "8",
                                                                 "9",
                                                                 "1024",
                                                                 "2147483648",
                                                                 "9223372036854775807",
                                                                 "18446744073709551615",
                                                                 "-0.0",
                                                                 "4.0",
                                                                 "0.5",
                                                                 "1e-4",
                                                                 "1e-45",
                                                                 "7.038531e-26",
                                                                 "3.4028235e38",
                                                                 "-3e38",
                                                                 "1e300",
                                                                 "[0, 0, 0]",
                                                                 "[0, 1, 0]",
                                                                 "[1, 0, 0]",
                                                                 "[0, 0, -1]"});

void Collect(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (value.is_structured())
    for (Json& member : value) Collect(member, values);
}

std::string MutatedText(std::string text) {
  const size_t size = text.size();
  text.resize(size + 32);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
  return text;
}

// Keeps its type.
void Nudge(Json& value, const Json& donor, RandomStream& random) {
  if (value.is_boolean()) {
    value = !value.get<bool>();
  } else if (value.is_number_integer()) {
    value = static_cast<int64_t>(value.get<uint64_t>() + random.Below(7) - 3);
  } else if (value.is_number()) {
    value = value.get<double>() * random.Uniform(-0.5, 2) + random.Uniform(0, 0.1);
  } else if (value.is_string()) {
    value = MutatedText(value.get<std::string>());
  } else if (value.is_object()) {
    value[MutatedText("key")] = donor;
  } else if (value.is_array()) {
    value.push_back(value.empty() ? donor : Json(value[random.Below(value.size())]));
    std::swap(value.back(), value[random.Below(value.size())]);
  }
}

void MutateOneValue(Json& root, RandomStream& random) {
  std::vector<Json*> values;
  Collect(root, values);
  Json& value = *values[random.Below(values.size())];
  const Json donor = *values[random.Below(values.size())];

  if (value.is_structured() && !value.empty() && random.Chance(0.4)) {
    value.erase(std::next(value.begin(), static_cast<ptrdiff_t>(random.Below(value.size()))));
  } else if (random.Chance(donor.type() == value.type() ? 0.5 : 0.05)) {
    value = donor;
  } else if (random.Chance(0.3)) {
    const std::string_view awkward = kAwkwardValues[random.Below(kAwkwardValues.size())];
    FOOTHOLD_CHECK(climbing::ParseJson(awkward, value).ok(), "the awkward values are JSON");
  } else {
    Nudge(value, donor, random);
  }
}

}  // namespace

size_t MutateJson(uint8_t* data, size_t size, size_t capacity, unsigned seed) {
  RandomStream random(seed, "mutate");
  Json root;
  if (random.Chance(0.15) || !climbing::ParseJson(TextOf(data, size), root).ok())
    return LLVMFuzzerMutate(data, size, capacity);

  MutateOneValue(root, random);
  const std::string text = climbing::CompactJson(root);
  if (text.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace foothold
