// Reads and writes the JSON of docs/climbing-formats.md. Documents have +Y up, and C++ values +Z.
//
// A document is decoded completely or not at all. Error::code is the name of a Category.
// Error::where is the field's path, or "line 3, column 14" for invalid JSON. Types are checked
// before ranges.
//
// Encoding is canonical: the current version, every known field, sorted keys, the shortest digits,
// and a final newline. The value must be valid, except that any BakeRequest can be encoded.
#ifndef FOOTHOLD_CLIMBING_CODEC_DOCUMENTS_H_
#define FOOTHOLD_CLIMBING_CODEC_DOCUMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/bake.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/climbing/overlay.h"
#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

enum class DocumentKind : uint8_t { kProfile, kAction, kGraph, kBakeRequest, kSnapshot };

// Such as "anchor graph".
std::string_view NameOf(DocumentKind kind);

// Looks only at the schemaId.
Result<DocumentKind> KindOfDocument(std::string_view json);
// Whether the root has a schemaId or a schemaVersion. For invalid JSON, the answer is a guess.
bool HasEnvelope(std::string_view json);

// `warnings` receives the first few unknown keys that look like misspellings of known ones.
Result<Profile> DecodeProfile(std::string_view json, std::vector<Error>* warnings = nullptr);
Result<Action> DecodeAction(std::string_view json, std::vector<Error>* warnings = nullptr);
// Returns the graph in canonical order.
Result<GraphDefinition> DecodeGraph(std::string_view json, std::vector<Error>* warnings = nullptr);
// Checks types only. Bake() checks the ranges.
Result<BakeRequest> DecodeBakeRequest(std::string_view json,
                                      std::vector<Error>* warnings = nullptr);

std::string Encode(const Profile& profile);
std::string Encode(const Action& action);
std::string Encode(const GraphDefinition& graph);
std::string Encode(const BakeRequest& request);
// An object with the graph's document as a string, its hash and its node counts.
std::string Encode(const BakedGraph& baked);
std::string Encode(const Overlay& overlay);

// The line, from 1, of the field at `path`. For a missing field, the line of the nearest enclosing
// object or list, or nothing if that is the root.
std::optional<int> LineOfField(std::string_view json, std::string_view path);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CODEC_DOCUMENTS_H_
