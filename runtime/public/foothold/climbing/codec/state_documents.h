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

// Reads and validates versions 0 to 4. Runtime::Restore() then looks up the bodies and graphs.
Result<Snapshot> DecodeSnapshot(std::string_view json, std::vector<Error>* warnings = nullptr);
// Writes version 4. Every number reads back exactly.
std::string Encode(const Snapshot& snapshot);

// A report for debugging, with +Z up. There is no decoder for it.
std::string Encode(const Inspection& inspection);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_CODEC_STATE_DOCUMENTS_H_
