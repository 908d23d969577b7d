#pragma once

#include <string>
#include <vector>

#include "representation/features.h"

namespace repcompare {

enum class Normalize { kNone, kCosine, kCorrelation };

// Adds the steps that standardise each feature and then normalise each stimulus's pattern. The
// features must have all of their source's stimuli, which `labels` may name.
Features normalised(Features features, bool standardize, Normalize normalize,
                    const std::vector<std::string>& labels);

}  // namespace repcompare
