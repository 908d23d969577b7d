#pragma once

#include <vector>

#include "linalg/matrix.h"

namespace repcompare::readout {

// The mixtures that a combination of models chooses from, as weights that sum to 1. Each further
// one costs as much as a model. `alone` has the share of the variance that each model explains by
// itself. No mixture uses the model `left_out`, which is negative for none.
std::vector<Array> candidate_mixtures(const Array& alone, Index left_out);

// All weight on one model.
Array single_model(Index model, Index count);

}  // namespace repcompare::readout
