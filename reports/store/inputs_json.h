// The key "inputs" of manifest.json and night.json.
#ifndef FOOTHOLD_REPORTS_STORE_INPUTS_JSON_H_
#define FOOTHOLD_REPORTS_STORE_INPUTS_JSON_H_

#include <cstdint>
#include <optional>

#include "reports/model/inputs.h"
#include "reports/store/json_reader.h"

namespace foothold::reports {

// Adds the key to `object`, if there are inputs.
void WriteInputs(const std::optional<Inputs>& inputs, Json& object);
// Nothing if `object` lacks the key, as in the files of an older release.
std::optional<Inputs> ReadInputs(const JsonField& object);

// Reads what HashText wrote.
uint64_t ReadHash(const JsonField& field);

}  // namespace foothold::reports

#endif  // FOOTHOLD_REPORTS_STORE_INPUTS_JSON_H_
