// Reads the climbing documents from files. An error's place is "file:line: field.path".
#ifndef FOOTHOLD_SCENARIOS_LOADING_CLIMBING_FILES_H_
#define FOOTHOLD_SCENARIOS_LOADING_CLIMBING_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "foothold/climbing/action.h"
#include "foothold/climbing/bake.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/climbing/profile.h"
#include "foothold/core/result.h"

namespace foothold::scenarios {

using ClimbingDefinition = std::variant<climbing::Profile, climbing::Action>;

Result<climbing::Profile> ReadClimbingProfile(const std::filesystem::path& file);
Result<ClimbingDefinition> ReadClimbingDefinition(const std::filesystem::path& file);
// The file may be a graph, or a bake request, which is then baked.
Result<climbing::GraphDefinition> ReadAnchorGraph(const std::filesystem::path& file);

// A climbing document whose kind is known, and which is yet to be decoded.
struct ClimbingFile {
  std::string name;
  std::string text;
  climbing::DocumentKind kind = climbing::DocumentKind::kProfile;

  static Result<ClimbingFile> Read(const std::filesystem::path& file);

  // Adds the file's name and the line to an error from the codec or from baking.
  Error Locate(Error error) const;

  // Calls one of the codec's decoders, and locates its error and warnings.
  template <typename T>
  Result<T> Decode(Result<T> (*decode)(std::string_view, std::vector<Error>*),
                   std::vector<Error>* warnings = nullptr) const {
    std::vector<Error> found;
    Result<T> decoded = decode(text, warnings != nullptr ? &found : nullptr);
    if (!decoded.ok()) return Locate(decoded.error());
    if (warnings != nullptr)
      for (const Error& warning : found) warnings->push_back(Locate(warning));
    return decoded;
  }

  // `warnings` receives what is allowed but probably a mistake, such as a misspelt optional key.
  Result<climbing::BakedGraph> Bake(std::vector<Error>* warnings = nullptr) const;
};

// Whether a file is meant as a climbing document, valid or not. Scenarios and studies can be JSON
// too.
bool IsClimbingDocument(const std::filesystem::path& file);

}  // namespace foothold::scenarios

#endif  // FOOTHOLD_SCENARIOS_LOADING_CLIMBING_FILES_H_
