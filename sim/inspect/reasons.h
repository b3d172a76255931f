// Puts the link finder's refusals into words.
#ifndef FOOTHOLD_SIM_INSPECT_REASONS_H_
#define FOOTHOLD_SIM_INSPECT_REASONS_H_

#include <string>
#include <vector>

#include "reports/inspect/level_report.h"
#include "runtime/links/refusal.h"
#include "sim/inspect/subject.h"

namespace foothold::sim {

reports::ReasonRecord ReasonOf(const links::Refusal& refusal, const Subject& subject);

// Sets the record's reasons and text from why each action fails at an edge that is `height` up, or
// down if that is negative. Requires a refusal.
void SetEdgeReasons(std::vector<links::Refusal> refusals, double height, const Subject& subject,
                    reports::RefusedRecord& record);

// "'crate'", or for a body without a name "a wall", "a ceiling" or "the floor", by the normal.
std::string BlockerText(const std::string& name, const Vec3& normal);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_REASONS_H_
