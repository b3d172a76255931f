// Reads JSON that we wrote, and that anything may have happened to since.
#ifndef FOOTHOLD_REPORTS_STORE_JSON_READER_H_
#define FOOTHOLD_REPORTS_STORE_JSON_READER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/core/result.h"
#include "reports/format/json.h"

namespace foothold::reports {

// Text for JsonField::Text to read back exactly.
Json StoredText(std::string_view raw);
Json StoredTexts(std::span<const std::string> raw);

class JsonDocument;

// A place in a document. Asking it for what it does not hold gives an empty value, and leaves an
// error with the document. So a reader asks for everything, and then looks at the status once.
class JsonField {
 public:
  JsonField operator[](std::string_view key) const;
  bool Has(std::string_view key) const { return value_->contains(key) && !(*this)[key].IsNull(); }
  bool IsNull() const { return value_->is_null(); }
  std::vector<JsonField> Items() const;
  std::vector<std::string> Keys() const;

  std::string Text() const;
  std::vector<std::string> Texts() const;
  double Number() const;
  std::vector<double> Numbers() const;
  int64_t Whole(int64_t least, int64_t most) const;
  uint64_t Seed() const;  // Written as a string, since JavaScript would round it.
  bool Flag() const;
  // The place of this text among `names`.
  size_t OneOf(std::span<const std::string> names) const;

  void Refuse(std::string_view message) const;

 private:
  friend JsonDocument;
  JsonField(JsonDocument& document, const Json& value, std::string path)
      : document_(&document), value_(&value), path_(std::move(path)) {}
  bool Expect(bool holds, std::string_view what) const;

  JsonDocument* document_;
  const Json* value_;
  std::string path_;
};

class JsonDocument {
 public:
  // `file` is for errors.
  JsonDocument(std::string_view text, std::string file);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;

  JsonField root() { return {*this, root_, ""}; }
  // Refuses a document whose "format" is past `newest`, before anything else in it is judged.
  void RequireFormat(int newest);
  // The first error.
  Status status() const { return error_ ? Status(*error_) : Status(); }

 private:
  friend JsonField;

  std::string file_;
  Json root_;
  std::optional<Error> error_;
};

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_JSON_READER_H_
