// Checks the fields of one object of a definition, and remembers the first error.
#ifndef FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_RULES_H_
#define FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_RULES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "foothold/climbing/action.h"
#include "foothold/climbing/answer.h"
#include "foothold/core/result.h"
#include "foothold/core/vec.h"

namespace foothold::climbing {

// "a.b", or whichever of the two is not empty.
std::string JoinPath(std::string_view outer, std::string_view inner);

// Whether `value` is finite when rounded to float32.
bool FitsFloat32(double value);
// Turns -0 into 0. A component that overflows float32 is left unchanged.
Vec3 RoundedToFloat32(const Vec3& v);

// A `field` is a path within the object, as the documents spell it. An empty path means the object
// itself. Every check refuses NaN and infinities.
class Rules {
 public:
  void Require(bool holds, std::string_view field, std::string_view complaint,
               Category category = Category::kInvalidArgument);

  void Positive(std::string_view field, float value);
  void NotNegative(std::string_view field, float value);
  void Between(std::string_view field, float value, float least, float most);
  void WholeBetween(std::string_view field, int64_t value, int64_t least, int64_t most);
  // `other` names the limit.
  void AtLeast(std::string_view field, float value, std::string_view other, float limit);
  void AtMost(std::string_view field, float value, std::string_view other, float limit);
  void Vector(std::string_view field, const Vec3& value);
  void NotEmpty(std::string_view field, std::string_view text);
  void Set(std::string_view field, const Tags& tags);

  template <typename Enum>
  void Known(std::string_view field, Enum value, Enum last) {
    WholeBetween(field, static_cast<int64_t>(value), 0, static_cast<int64_t>(last));
  }

  // Calls `check(rules, item)` for each item of the list at `field`. Paths are then within the
  // item.
  template <typename List, typename Check>
  void Each(std::string_view field, const List& items, Check check) {
    for (size_t i = 0; i < items.size() && status_.ok(); ++i) {
      Rules inner;
      check(inner, items[i]);
      if (!inner.status_.ok()) Include(JoinPath(field, std::to_string(i)), inner.status_);
    }
  }

  // Adopts the error, if any, of the nested object at `field`.
  void Include(std::string_view field, const Status& inner);

  const Status& status() const { return status_; }

 private:
  // Whether further checks of the value are worth making.
  bool Finite(std::string_view field, float value);

  Status status_;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_RUNTIME_CLIMBING_DEFINITIONS_RULES_H_
