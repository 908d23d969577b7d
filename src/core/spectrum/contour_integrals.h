#pragma once

// The integrals of grid_integrals.h from the contrasts: slower, but accurate for every spectrum,
// relative to the distance however small that is, and differentiable.

#include "linalg/matrix.h"

namespace repcompare {

double exact_tvd(const Array& contrasts, double readouts);
double exact_divergence(const Array& contrasts, double readouts);

// The same where the means differ too. `shifts` are the squares of V' times their difference, for
// the vectors V of contrast_eigensystem().
double shifted_tvd(const Array& contrasts, const Array& shifts, double readouts = 1);
double shifted_divergence(const Array& contrasts, const Array& shifts, double readouts = 1);

// Derivatives with respect to the contrasts; zero where all contrasts are.
Array exact_tvd_gradient(const Array& contrasts, double readouts);
Array exact_divergence_gradient(const Array& contrasts, double readouts);

}  // namespace repcompare
