// Reads and writes profiles and actions.
#include "foothold/climbing/codec/documents.h"
#include "runtime/climbing/codec/fields.h"

namespace foothold::climbing {
namespace {

template <typename Definition>
Result<Definition> DecodeDefinition(std::string_view json, std::vector<Error>* warnings) {
  Definition definition;
  FOOTHOLD_RETURN_IF_ERROR(
      Fields::Read(json, [&](Fields& fields) { Describe(fields, definition); },
                   {.validate = [&] { return Validate(definition); }, .warnings = warnings}));
  return definition;
}

}  // namespace

Result<Profile> DecodeProfile(std::string_view json, std::vector<Error>* warnings) {
  return DecodeDefinition<Profile>(json, warnings);
}

Result<Action> DecodeAction(std::string_view json, std::vector<Error>* warnings) {
  return DecodeDefinition<Action>(json, warnings);
}

std::string Encode(const Profile& profile) { return WriteDocument(profile); }
std::string Encode(const Action& action) { return WriteDocument(action); }

}  // namespace foothold::climbing
