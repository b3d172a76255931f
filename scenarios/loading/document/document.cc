#include "scenarios/loading/document/document.h"

#include <absl/strings/ascii.h>

#include <format>
#include <utility>

#include "foothold/core/vec.h"

namespace foothold::scenarios {

Range RangeOf(const Field& field) {
  const auto& options = field.options();
  const double low = options.GetExtension(v1::minimum);
  if (options.HasExtension(v1::maximum)) return {low, options.GetExtension(v1::maximum)};
  return {options.HasExtension(v1::minimum) ? low : -kInfinity, kInfinity};
}

bool AreExclusive(const Field& a, const Field& b) {
  if (&a == &b) return false;
  if (a.real_containing_oneof() != nullptr)
    return a.real_containing_oneof() == b.real_containing_oneof();
  const std::string& choice = a.options().GetExtension(v1::choice);
  return !choice.empty() && choice == b.options().GetExtension(v1::choice);
}

Error Document::Fail(std::string_view kind, std::string_view path, std::string message,
                     int line) const {
  return {std::format("{}.{}", absl::AsciiStrToLower(root.GetDescriptor()->name()), kind),
          line > 0 ? places.AtLine(line, path) : places.Of(path), std::move(message)};
}

Error Document::Conflict(std::string_view path, const Field& first, const Field& second,
                         int line) const {
  return Fail("conflict", FieldPath(path, second.name()),
              std::format("give either '{}' or '{}', not both", first.name(), second.name()), line);
}

Status Document::CheckItemCount(const Field& list, int count, std::string_view path,
                                int line) const {
  const auto& options = list.options();
  const bool has_limit = options.HasExtension(v1::max_items);
  const int most = has_limit ? options.GetExtension(v1::max_items) : kMostListItems;
  if (count <= most) return {};
  return LimitExceeded(places.AtLine(line, path), most,
                       has_limit ? options.GetExtension(v1::limit) : "items");
}

Status Document::CheckNesting(int depth, int line) const {
  if (depth <= kMostNesting) return {};
  return LimitExceeded(places.AtLine(line, ""), kMostNesting, "levels of nesting");
}

}  // namespace foothold::scenarios
