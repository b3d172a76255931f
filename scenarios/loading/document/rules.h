// Applies the options in the .proto file to every field of a decoded document.
#ifndef FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_
#define FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_

#include <filesystem>
#include <functional>
#include <string>

#include "foothold/core/result.h"
#include "scenarios/loading/document/document.h"

namespace foothold::scenarios {

// Checks that numbers are finite and in range, that enum values are known, and that no two
// exclusive fields are both given.
Status CheckFields(const Document& document);

// Gives each missing field its `default`, unless a field that excludes it is given. Absent
// messages stay absent.
void FillDefaults(Message& root);

// Replaces each non-empty file name with `rename(name)`.
void RenameFiles(Message& root, const std::function<std::string(const std::string&)>& rename);

Status CheckFilesExist(const Document& document);

// Text format, with the keys of maps sorted and file names relative to `folder`. Requires that
// CheckFilesExist() passed.
std::string ToCanonicalText(const Message& root, const std::filesystem::path& folder);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_DOCUMENT_RULES_H_
