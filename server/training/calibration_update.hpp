#pragma once

#include "storage/store.hpp"

/// When a model is calibrated, and on which samples. The fit is in
/// classifier/model/calibration.hpp.
namespace hamlet::training {

/// Whether so much has changed since the last calibration that it no longer fits the counts.
bool is_calibration_due(const storage::ModelRow& model);

/// Fits a calibration to leave-one-out scores. It depends only on which samples the model has.
Calibration compute_calibration(const storage::ModelRow& model, storage::SampleTable& samples,
                                const Counts& counts);

}  // namespace hamlet::training
