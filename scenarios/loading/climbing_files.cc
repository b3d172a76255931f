#include "scenarios/loading/climbing_files.h"

#include <format>
#include <optional>
#include <utility>

#include "foothold/climbing/answer.h"
#include "scenarios/loading/text/files.h"

namespace foothold::scenarios {
namespace {

using climbing::DocumentKind;

Error WrongKindOfDocument(const ClimbingFile& file, std::string_view expected) {
  return file.Locate(climbing::DocumentError(
      climbing::Category::kParseError, "schemaId",
      std::format("expected {}, not this {}", expected, climbing::NameOf(file.kind))));
}

}  // namespace

Result<ClimbingFile> ClimbingFile::Read(const std::filesystem::path& file) {
  ClimbingFile read{.name = file.string()};
  FOOTHOLD_ASSIGN_OR_RETURN(read.text, ReadText(file));
  const Result<DocumentKind> kind = climbing::KindOfDocument(read.text);
  if (!kind.ok()) return read.Locate(kind.error());
  read.kind = *kind;
  return read;
}

Error ClimbingFile::Locate(Error error) const {
  std::string place = name;
  if (const std::optional<int> line = climbing::LineOfField(text, error.where))
    place += std::format(":{}", *line);
  error.where = error.where.empty() ? place : place + ": " + error.where;
  return error;
}

Result<climbing::BakedGraph> ClimbingFile::Bake(std::vector<Error>* warnings) const {
  if (kind != DocumentKind::kBakeRequest) return WrongKindOfDocument(*this, "a bake request");
  FOOTHOLD_ASSIGN_OR_RETURN(const climbing::BakeRequest request,
                            Decode(climbing::DecodeBakeRequest, warnings));
  Result<climbing::BakedGraph> baked = climbing::Bake(request);
  if (!baked.ok()) return Locate(baked.error());
  if (warnings != nullptr)
    for (const Error& warning : baked->warnings) warnings->push_back(Locate(warning));
  return baked;
}

Result<climbing::Profile> ReadClimbingProfile(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ClimbingFile read, ClimbingFile::Read(file));
  if (read.kind != DocumentKind::kProfile) return WrongKindOfDocument(read, "a climbing profile");
  return read.Decode(climbing::DecodeProfile);
}

Result<ClimbingDefinition> ReadClimbingDefinition(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ClimbingFile read, ClimbingFile::Read(file));
  ClimbingDefinition definition;
  if (read.kind == DocumentKind::kProfile) {
    FOOTHOLD_ASSIGN_OR_RETURN(definition, read.Decode(climbing::DecodeProfile));
  } else if (read.kind == DocumentKind::kAction) {
    FOOTHOLD_ASSIGN_OR_RETURN(definition, read.Decode(climbing::DecodeAction));
  } else {
    return WrongKindOfDocument(read, "a climbing profile or action");
  }
  return definition;
}

Result<climbing::GraphDefinition> ReadAnchorGraph(const std::filesystem::path& file) {
  FOOTHOLD_ASSIGN_OR_RETURN(const ClimbingFile read, ClimbingFile::Read(file));
  if (read.kind == DocumentKind::kGraph) return read.Decode(climbing::DecodeGraph);
  if (read.kind != DocumentKind::kBakeRequest)
    return WrongKindOfDocument(read, "an anchor graph or a bake request");
  FOOTHOLD_ASSIGN_OR_RETURN(climbing::BakedGraph baked, read.Bake());
  return std::move(baked.graph);
}

bool IsClimbingDocument(const std::filesystem::path& file) {
  if (LowerCaseExtension(file) != ".json") return false;
  const Result<std::string> text = ReadText(file);
  return text.ok() && climbing::HasEnvelope(*text);
}

}  // namespace foothold::scenarios
