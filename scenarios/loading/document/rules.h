// Applies a schema's rules to every field of a decoded document.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_

#include <filesystem>
#include <functional>
#include <string>

#include "foothold/core/result.h"
#include "scenarios/loading/document/schema.h"

namespace foothold::scenarios {

// Checks ranges, that numbers are finite and enum values known, and that no rivals are both given.
Status CheckFields(const Document& document);

// Gives each missing field its fallback, unless it has a rival that is given. Creates no message.
void FillDefaults(const Schema& schema, Message& root);

// Replaces each file name that is not empty with what `rename` makes of it.
void RenameFiles(const Schema& schema, Message& root,
                 const std::function<std::string(const std::string&)>& rename);

Status CheckFilesExist(const Document& document);

// Text format, with the keys of maps sorted and file names relative to `folder`. Requires that
// CheckFilesExist() passed.
std::string ToCanonicalText(const Schema& schema, const Message& root,
                            const std::filesystem::path& folder);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_
