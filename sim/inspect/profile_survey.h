// Everything that `inspect` says of one profile.
#ifndef FOOTHOLD_SIM_INSPECT_PROFILE_SURVEY_H_
#define FOOTHOLD_SIM_INSPECT_PROFILE_SURVEY_H_

#include <optional>
#include <vector>

#include "reports/inspect/level_report.h"
#include "sim/inspect/regions.h"
#include "sim/inspect/subject.h"

namespace foothold::sim {

class ProfileSurvey {
 public:
  // Reads the whole map. `subject` must outlive the survey.
  explicit ProfileSurvey(const Subject& subject);

  const Subject& subject() const { return subject_; }
  const Regions& regions() const { return regions_; }
  const reports::ProfileReport& report() const { return report_; }

  // The region that a body at `feet` can set out into.
  int RegionAt(const Vec3& feet) const;
  // What keeps a body at `feet` from `goal`.
  reports::Obstruction WhatLiesBetween(const Vec3& feet, const Vec3& goal);

 private:
  const Subject& subject_;
  Regions regions_;
  reports::ProfileReport report_;
  std::optional<std::vector<reports::RefusedRecord>> walls_;  // Found when they are first needed.
};

// Leaves the regions unset.
// Unless the link is a ride on a lift, `climbers` must have its profile.
reports::LinkRecord RecordOfLink(const nav::Link& link, std::span<const links::Abilities> climbers,
                                 links::Graphs graphs);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_PROFILE_SURVEY_H_
