#include "reports/model/expectation.h"

#include <charconv>
#include <cmath>
#include <format>
#include <string_view>

#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/format/transformed.h"
#include "runtime/core/spelling.h"

namespace foothold::reports {
namespace {

// How far a path leads. It names `node` if nothing is left of it.
struct Lookup {
  const Json* node;
  std::optional<std::string_view> rest;
};

Lookup Follow(const Json& node, std::string_view path);

Lookup FollowIndex(const Json& list, std::string_view path) {
  size_t index = 0;
  const auto [stop, error] = std::from_chars(path.data(), path.data() + path.size(), index);
  const std::string_view rest = path.substr(stop - path.data());
  if (error != std::errc() || index >= list.size() || !(rest.empty() || rest.starts_with('.')))
    return {&list, path};
  return rest.empty() ? Lookup{&list[index], std::nullopt} : Follow(list[index], rest.substr(1));
}

// Any dot may be part of a key, so this tries each as the separator and keeps the furthest.
Lookup Follow(const Json& node, std::string_view path) {
  if (node.is_array()) return FollowIndex(node, path);
  if (!node.is_object()) return {&node, path};
  if (const auto child = node.find(path); child != node.end()) return {&*child, std::nullopt};
  Lookup furthest{&node, path};
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
    const auto child = node.find(path.substr(0, dot));
    if (child == node.end()) continue;
    const Lookup lookup = Follow(*child, path.substr(dot + 1));
    if (!lookup.rest) return lookup;
    if (lookup.rest->size() < furthest.rest->size()) furthest = lookup;
  }
  return furthest;
}

void CollectPaths(const Json& object, const std::string& prefix, std::vector<std::string>& paths) {
  for (const auto& [key, child] : object.items()) {
    if (child.is_object()) {
      CollectPaths(child, prefix + key + ".", paths);
    } else {
      paths.push_back(prefix + key);
    }
  }
}

std::string NoSuchValue(std::string_view path, const Lookup& lookup) {
  if (path.empty()) return "an expectation names no value";
  const std::string_view rest = *lookup.rest;
  const std::string_view parent =
      rest.size() == path.size() ? "the result" : path.substr(0, path.size() - rest.size() - 1);
  std::vector<std::string> known;
  if (lookup.node->is_object()) CollectPaths(*lookup.node, "", known);
  return std::format("{} names no value: {} has no '{}'{}", path, parent, rest,
                     DidYouMean(rest, known));
}

std::string PlainText(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return ExactNumber(value.get<double>());
  if (!value.is_array()) return value.dump();
  return Join(Transformed(value, PlainText), ",");
}

bool Equals(const Json& value, const std::string& expected) {
  if (!value.is_number()) return PlainText(value) == expected;
  return NumberIn<double>(expected) == value.get<double>();
}

bool InRange(double number, const Expectation& expectation) {
  return number >= expectation.min.value_or(-kInfinity) &&
         number <= expectation.max.value_or(kInfinity);
}

std::string RangeText(std::optional<double> min, std::optional<double> max) {
  if (!max) return "at least " + ExactNumber(*min);
  if (!min) return "at most " + ExactNumber(*max);
  return min == max ? ExactNumber(*min) : ExactNumber(*min) + " to " + ExactNumber(*max);
}

std::optional<UnmetExpectation> Check(const Json& result, const Expectation& expectation) {
  constexpr const char* kNoValue = "expectation.no_value";
  const auto& [path, min, max, equals] = expectation;
  const auto unmet = [&](const char* code, const std::string& message) {
    return UnmetExpectation{code, expectation.value, Printable(message)};
  };
  const Lookup lookup = Follow(result, path);
  if (lookup.rest) return unmet(kNoValue, NoSuchValue(path, lookup));
  const Json& value = *lookup.node;
  if (value.is_object()) return unmet(kNoValue, path + " names a group of values, not one value");
  if (value.is_null() || (value.is_number() && !std::isfinite(value.get<double>())))
    return unmet(kNoValue, path + " is undefined in this run");
  const char* quote = value.is_string() || value.is_array() ? "\"" : "";
  const std::string found = std::format("{} is {}{}{}", path, quote, PlainText(value), quote);
  if (equals && !Equals(value, *equals)) {
    return unmet("expectation.not_equal",
                 std::format("{}, expected {}{}{}", found, quote, *equals, quote));
  }
  if (!min && !max) return std::nullopt;
  if (!value.is_number())
    return unmet(kNoValue, found + ", but min and max need a number; use equals");
  if (InRange(value.get<double>(), expectation)) return std::nullopt;
  return unmet(max && value.get<double>() > *max ? kAboveMax : "expectation.below_min",
               found + ", expected " + RangeText(min, max));
}

}  // namespace

std::vector<UnmetExpectation> FindUnmetExpectations(const RunResult& run,
                                                    std::span<const Expectation> expectations) {
  if (expectations.empty()) return {};
  const Json result = RunToJson(run);
  std::vector<UnmetExpectation> all;
  for (const Expectation& expectation : expectations) {
    if (const auto unmet = Check(result, expectation)) all.push_back(*unmet);
  }
  return all;
}

std::vector<std::string> CheckExpectations(const RunResult& run,
                                           std::span<const Expectation> expectations) {
  return Transformed(FindUnmetExpectations(run, expectations), &UnmetExpectation::message);
}

}  // namespace foothold::reports
