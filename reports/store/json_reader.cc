#include "reports/store/json_reader.h"

#include <algorithm>
#include <format>
#include <limits>
#include <set>
#include <utility>

#include "reports/format/text.h"
#include "reports/store/errors.h"
#include "reports/store/stored_text.h"
#include "runtime/core/spelling.h"

namespace foothold::reports {
namespace {

constexpr size_t kDeepestNesting = 64;

// Finds what the library's parser would let pass or report without a place.
class JsonProofreader : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Open(); }
  bool end_object() override { return Close(); }
  bool start_array(size_t /*size*/) override { return Open(); }
  bool end_array() override { return Close(); }
  bool key(std::string& name) override {
    if (!keys_.back().insert(name).second) problem_ = "the key '" + name + "' is there twice";
    return problem_.empty();
  }
  bool parse_error(size_t position, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    position_ = position;
    return false;
  }

  Error Verdict(std::string_view text, const std::string& file) const {
    if (!problem_.empty()) return {std::string(kBadResults), file, problem_};
    const auto line = 1 + std::ranges::count(text.substr(0, position_ - 1), '\n');
    return {std::string(kBadResults), std::format("{}:{}", file, line),
            position_ > text.size() ? "the file is cut short" : "the JSON is damaged"};
  }

 private:
  bool Open() {
    keys_.emplace_back();
    if (keys_.size() > kDeepestNesting)
      problem_ = std::format("the nesting is past the limit of {}", kDeepestNesting);
    return problem_.empty();
  }
  bool Close() {
    keys_.pop_back();
    return true;
  }

  std::vector<std::set<std::string>> keys_;
  std::string problem_;
  size_t position_ = 1;
};

}  // namespace

Json StoredText(std::string_view raw) { return EscapeBytes(raw); }

Json StoredTexts(std::span<const std::string> raw) {
  Json list = Json::array();
  for (const std::string& text : raw) list.push_back(StoredText(text));
  return list;
}

JsonField JsonField::operator[](std::string_view key) const {
  static const Json kAbsent;
  const bool present = Expect(value_->is_object(), "an object") && value_->contains(key);
  const JsonField field(*document_, present ? value_->at(key) : kAbsent,
                        (path_.empty() ? "" : path_ + '.') + std::string(key));
  if (!present) field.Refuse("is missing");
  return field;
}

std::vector<JsonField> JsonField::Items() const {
  std::vector<JsonField> items;
  if (!Expect(value_->is_array(), "a list")) return items;
  for (const Json& item : *value_)
    items.push_back({*document_, item, path_ + '[' + std::to_string(items.size()) + ']'});
  return items;
}

std::vector<std::string> JsonField::Keys() const {
  std::vector<std::string> keys;
  if (!Expect(value_->is_object(), "an object")) return keys;
  for (auto item = value_->begin(); item != value_->end(); ++item) keys.push_back(item.key());
  return keys;
}

std::string JsonField::Text() const {
  return Expect(value_->is_string(), "text") ? UnescapeBytes(value_->get_ref<const std::string&>())
                                             : "";
}

std::vector<std::string> JsonField::Texts() const {
  std::vector<std::string> texts;
  for (const JsonField& item : Items()) texts.push_back(item.Text());
  return texts;
}

double JsonField::Number() const {
  return Expect(value_->is_number(), "a number") ? value_->get<double>() : 0;
}

std::vector<double> JsonField::Numbers() const {
  std::vector<double> numbers;
  for (const JsonField& item : Items()) numbers.push_back(item.Number());
  return numbers;
}

int64_t JsonField::Whole(int64_t least, int64_t most) const {
  const bool whole = value_->is_number_unsigned() ? std::in_range<int64_t>(value_->get<uint64_t>())
                                                  : value_->is_number_integer();
  if (whole && least <= value_->get<int64_t>() && value_->get<int64_t>() <= most)
    return value_->get<int64_t>();
  Refuse(std::format("must be a whole number from {} to {}", least, most));
  return least;
}

uint64_t JsonField::Seed() const {
  const std::optional<uint64_t> seed = NumberIn<uint64_t>(Text());
  Expect(seed.has_value(), "a seed");
  return seed.value_or(0);
}

bool JsonField::Flag() const {
  return Expect(value_->is_boolean(), "true or false") && value_->get<bool>();
}

size_t JsonField::OneOf(std::span<const std::string> names) const {
  const std::string name = Text();
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  Refuse("'" + name + "' is unknown" + DidYouMean(name, names));
  return 0;
}

void JsonField::Refuse(std::string_view message) const {
  if (document_->error_) return;
  document_->error_ = {std::string(kBadResults),
                       document_->file_ + (path_.empty() ? "" : ": " + path_),
                       std::string(message)};
}

bool JsonField::Expect(bool holds, std::string_view what) const {
  if (!holds) Refuse("must be " + std::string(what));
  return holds;
}

JsonDocument::JsonDocument(std::string_view text, std::string file) : file_(std::move(file)) {
  JsonProofreader proofreader;
  if (Json::sax_parse(text, &proofreader)) {
    root_ = Json::parse(text);
  } else {
    error_ = proofreader.Verdict(text, file_);
  }
}

void JsonDocument::RequireFormat(int newest) {
  const JsonField field = root()["format"];
  const int64_t format = field.Whole(1, std::numeric_limits<int>::max());
  if (format <= newest) return;
  field.Refuse(std::format("this is format {}, from a later release; this one reads up to {}",
                           format, newest));
}

}  // namespace foothold::reports
