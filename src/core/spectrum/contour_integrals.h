#pragma once

// The integrals of grid_integrals.h from the contrasts: slower, but accurate for every spectrum,
// relative to the distance however small that is, and differentiable.

#include <utility>

#include "linalg/matrix.h"

namespace repcompare {

// How often each contrast is repeated: once for every readout, or each by a number of its own,
// which need not be whole.
struct Repeats {
  Repeats(double of_all) : counts(Array::Constant(1, of_all)) {}
  Repeats(Array of_each) : counts(std::move(of_each)) {}

  Array of(const Array& contrasts) const {
    return counts.replicate(counts.size() == 1 ? contrasts.size() : 1, 1);
  }

  Array counts;
};

// Where the means differ too, `shifts` are the squares of V' times their difference, for the
// vectors V of contrast_eigensystem().
double exact_tvd(const Array& contrasts, const Repeats& repeats, const Array& shifts = {});
double exact_divergence(const Array& contrasts, const Repeats& repeats, const Array& shifts = {});

// Derivatives with respect to the contrasts; zero where all contrasts are.
Array exact_tvd_gradient(const Array& contrasts, const Repeats& repeats);
Array exact_divergence_gradient(const Array& contrasts, const Repeats& repeats);

}  // namespace repcompare
