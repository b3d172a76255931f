// Changes one field of a document from the command line.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_OVERRIDE_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_OVERRIDE_H_

#include <string>
#include <string_view>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"

namespace foothold::scenarios {

// Applies "PATH=VALUE", as docs/scenarios.md describes it. The value replaces what was there, and
// each field along the path clears the fields that it excludes. On failure the document may be
// partly changed. `path` receives the field's path, in the schema's own spelling.
Status ApplyOverride(std::string_view assignment, const Document& document,
                     std::string* path = nullptr);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_OVERRIDE_H_
