#include "reports/store/inputs_json.h"

#include <string>

#include "reports/format/text.h"

namespace foothold::reports {

void WriteInputs(const std::optional<Inputs>& inputs, Json& object) {
  if (!inputs) return;
  Json files = Json::array();
  for (const auto& [name, digest, text] : inputs->files) {
    files.push_back({{"name", StoredText(name)}, {"digest", HashText(digest)}});
    if (!text.empty()) files.back()["text"] = StoredText(text);
  }
  object["inputs"] = {{"defaults", StoredTexts(inputs->defaults)}, {"files", files}};
}

std::optional<Inputs> ReadInputs(const JsonField& object) {
  if (!object.Has("inputs")) return std::nullopt;
  Inputs inputs = {object["inputs"]["defaults"].Texts()};
  for (const JsonField& file : object["inputs"]["files"].Items()) {
    inputs.files.push_back({file["name"].Text(), ReadHash(file["digest"]),
                            file.Has("text") ? file["text"].Text() : ""});
  }
  return inputs;
}

uint64_t ReadHash(const JsonField& field) {
  const std::string text = field.Text();
  const uint64_t hash = NumberIn<uint64_t>(text, 16).value_or(0);
  if (HashText(hash) != text) field.Refuse("must be 16 hexadecimal digits");
  return hash;
}

}  // namespace foothold::reports
