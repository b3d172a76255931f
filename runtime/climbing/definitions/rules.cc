#include "runtime/climbing/definitions/rules.h"

#include <cmath>
#include <set>

#include "runtime/core/substitute.h"

namespace foothold::climbing {

std::string JoinPath(std::string_view outer, std::string_view inner) {
  std::string path(outer);
  if (!outer.empty() && !inner.empty()) path += '.';
  return path.append(inner);
}

// The limit lies half way between the largest float32 and 2^128.
bool FitsFloat32(double value) { return std::abs(value) < 0x1.ffffffp127; }

Vec3 RoundedToFloat32(const Vec3& v) {
  const auto rounded = [](double part) {
    return FitsFloat32(part) ? static_cast<float>(part) + 0.0 : part;
  };
  return {rounded(v.x), rounded(v.y), rounded(v.z)};
}

void Rules::Require(bool holds, std::string_view field, std::string_view complaint,
                    Category category) {
  if (holds || !status_.ok()) return;
  status_ = DocumentError(category, std::string(field), std::string(complaint));
}

bool Rules::Finite(std::string_view field, float value) {
  Require(std::isfinite(value), field, "must be a finite number");
  return status_.ok();
}

void Rules::Positive(std::string_view field, float value) {
  if (Finite(field, value)) Require(value > 0, field, "must be above 0");
}

void Rules::NotNegative(std::string_view field, float value) {
  if (Finite(field, value)) Require(value >= 0, field, "must not be negative");
}

void Rules::Between(std::string_view field, float value, float least, float most) {
  if (Finite(field, value) && (value < least || value > most))
    Require(false, field, Substitute("must be from {} to {}", least, most));
}

void Rules::WholeBetween(std::string_view field, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most)
    Require(false, field, Substitute("must be from {} to {}", least, most));
}

void Rules::AtLeast(std::string_view field, float value, std::string_view other, float limit) {
  if (Finite(field, value) && value < limit)
    Require(false, field, Substitute("is {}, but must be at least {} ({})", value, other, limit));
}

void Rules::AtMost(std::string_view field, float value, std::string_view other, float limit) {
  if (Finite(field, value) && value > limit)
    Require(false, field, Substitute("is {}, but must be at most {} ({})", value, other, limit));
}

void Rules::Vector(std::string_view field, const Vec3& value) {
  Require(FitsFloat32(value.x) && FitsFloat32(value.y) && FitsFloat32(value.z), field,
          "must be finite, and within the range of float32");
}

void Rules::NotEmpty(std::string_view field, std::string_view text) {
  Require(!text.empty(), field, "must not be empty");
}

void Rules::Set(std::string_view field, const Tags& tags) {
  std::set<std::string_view> seen;
  Each(field, tags, [&](Rules& rules, const std::string& tag) {
    rules.NotEmpty("", tag);
    if (!seen.insert(tag).second) rules.Require(false, "", Substitute("repeats '{}'", tag));
  });
}

void Rules::Include(std::string_view field, const Status& inner) {
  if (inner.ok() || !status_.ok()) return;
  const Error& error = inner.error();
  status_ = Error{error.code, JoinPath(field, error.where), error.message};
}

}  // namespace foothold::climbing
