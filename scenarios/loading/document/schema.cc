#include "scenarios/loading/document/schema.h"

#include <format>
#include <utility>

namespace foothold::scenarios {

Schema::Schema(std::string_view name, const google::protobuf::FileDescriptor& file,
               std::initializer_list<FieldRule> rules)
    : name_(name) {
  for (const FieldRule& rule : rules) {
    const Field* field = file.pool()->FindFieldByName(FieldPath(file.package(), rule.field));
    FOOTHOLD_CHECK(field != nullptr, "a rule names a field");
    FOOTHOLD_CHECK(rules_.emplace(field, rule).second, "a field has one rule");
  }
}

const FieldRule& Schema::RuleOf(const Field& field) const {
  static constexpr FieldRule kNoRule;
  const auto found = rules_.find(&field);
  return found != rules_.end() ? found->second : kNoRule;
}

bool Schema::AreRivals(const Field& a, const Field& b) const {
  if (&a == &b) return false;
  if (a.real_containing_oneof() != nullptr)
    return a.real_containing_oneof() == b.real_containing_oneof();
  return !RuleOf(a).choice.empty() && RuleOf(a).choice == RuleOf(b).choice;
}

Error Document::Fail(std::string_view kind, std::string_view path, std::string message,
                     int line) const {
  return {std::format("{}.{}", schema.name(), kind),
          line > 0 ? places.AtLine(line, path) : places.Of(path), std::move(message)};
}

Error Document::Conflict(std::string_view path, const Field& first, const Field& second,
                         int line) const {
  return Fail("conflict", FieldPath(path, second.name()),
              std::format("give either '{}' or '{}', not both", first.name(), second.name()), line);
}

Status Document::CheckItemCount(const Field& list, int count, std::string_view path,
                                int line) const {
  const FieldRule& rule = schema.RuleOf(list);
  if (count <= rule.most_items) return {};
  return LimitExceeded(places.AtLine(line, path), rule.most_items,
                       rule.limit_unit.empty() ? "items" : rule.limit_unit);
}

Status Document::CheckNesting(int depth, int line) const {
  if (depth <= kMostNesting) return {};
  return LimitExceeded(places.AtLine(line, ""), kMostNesting, "levels of nesting");
}

}  // namespace foothold::scenarios
