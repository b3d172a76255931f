#include "reports/tables/tidy.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "foothold/core/check.h"
#include "reports/format/json.h"
#include "reports/format/text.h"
#include "reports/store/csv.h"

namespace foothold::reports {

TidyRows::TidyRows(std::initializer_list<std::string_view> columns)
    : columns_(columns.begin(), columns.end()), csv_(Join(columns_, ",") + '\n') {}

void TidyRows::Add(std::initializer_list<Value> values) {
  FOOTHOLD_CHECK(values.size() == columns_.size(), "a row has a value for each column");
  objects_ += objects_.empty() ? "\n    {" : ",\n    {";
  size_t column = 0;
  for (const Value& value : values) {
    std::string cell;
    std::string json = "null";
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      cell = CsvCell(*text);
      json = JsonString(*text);
    } else if (const bool* truth = std::get_if<bool>(&value)) {
      json = cell = *truth ? "true" : "false";
    } else if (const auto number = std::get<std::optional<double>>(value);
               number && std::isfinite(*number)) {
      json = cell = ExactNumber(*number);
    }
    absl::StrAppend(&csv_, column > 0 ? "," : "", cell);
    absl::StrAppend(&objects_, column > 0 ? ", \"" : "\"", columns_[column], "\": ", json);
    ++column;
  }
  csv_ += '\n';
  objects_ += '}';
}

}  // namespace foothold::reports
