#pragma once

#include <cstdint>

#include "linalg/matrix.h"

namespace repcompare {

// Fills `table` (tuned::kDrawsPerBlock rows) with chi-square variates of `degrees` degrees of
// freedom. They depend on the key and the block alone, so any thread can make any block.
void draw_chi_squares(std::uint64_t key, std::int64_t block, double degrees, PaddedMatrix& table);

}  // namespace repcompare
