#pragma once

#include "readout/readout.h"

namespace repcompare::readout {

// Over `folds` that are labelled from 0. A unit of work is an ensemble in a fold.
HeldOut cross_validate(const Models& models, const Recording& recording, const FitOptions& options,
                       Index folds, Executor& executor);

}  // namespace repcompare::readout
