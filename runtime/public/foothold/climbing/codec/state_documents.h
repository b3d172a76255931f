// A runtime's state as JSON. documents.h has the conventions.
#ifndef FOOTHOLD_CLIMBING_CODEC_STATE_DOCUMENTS_H_
#define FOOTHOLD_CLIMBING_CODEC_STATE_DOCUMENTS_H_

#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/runtime.h"
#include "foothold/climbing/snapshot.h"
#include "foothold/core/result.h"

namespace foothold::climbing {

// Reads versions 0 to 4, and validates. Runtime::Restore() then finds the links.
Result<Snapshot> DecodeSnapshot(std::string_view json, std::vector<Error>* warnings = nullptr);
// Version 4. Every number comes back exactly.
std::string Encode(const Snapshot& snapshot);

// For people and their tools, and so in the runtime's own axes, with +Z up. Nothing reads it.
std::string Encode(const Inspection& inspection);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CODEC_STATE_DOCUMENTS_H_
