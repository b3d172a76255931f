// The JSON documents of docs/climbing-formats.md. They have +Y up, and the decoded values have +Z.
//
// A document is decoded whole or not at all. An error's code is the name of its Category. Its place
// is the field's path, or for text that is not JSON "line 3, column 14". Types are checked before
// ranges.
//
// Encoding is canonical: the current version, every known field, sorted keys, the shortest digits,
// and a final newline. It takes what is valid, and also a request that would not bake.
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

// By its schemaId alone.
Result<DocumentKind> KindOfDocument(std::string_view json);
// Whether its root has a schemaId or a schemaVersion. It guesses if the text is not JSON.
bool HasEnvelope(std::string_view json);

// `warnings` receives the first few unknown keys that look like misspellings of known ones.
Result<Profile> DecodeProfile(std::string_view json, std::vector<Error>* warnings = nullptr);
Result<Action> DecodeAction(std::string_view json, std::vector<Error>* warnings = nullptr);
// In canonical order.
Result<GraphDefinition> DecodeGraph(std::string_view json, std::vector<Error>* warnings = nullptr);
// Checks types only. Bake() checks the ranges.
Result<BakeRequest> DecodeBakeRequest(std::string_view json,
                                      std::vector<Error>* warnings = nullptr);

std::string Encode(const Profile& profile);
std::string Encode(const Action& action);
std::string Encode(const GraphDefinition& graph);
std::string Encode(const BakeRequest& request);
// The graph's document as a string, with its hash and the counts.
std::string Encode(const BakedGraph& baked);
std::string Encode(const Overlay& overlay);

// The line, from 1, of the field at `path`, or else of the nearest object or list that would hold
// it. Nothing if that is the root.
std::optional<int> LineOfField(std::string_view json, std::string_view path);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CODEC_DOCUMENTS_H_
