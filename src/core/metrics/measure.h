#pragma once

// A measure compares two kernels without their joint spectrum. It summarises each kernel once,
// and compares the summaries.

#include <memory>

#include "representation/overlaps.h"
#include "spectrum/distances.h"

namespace repcompare::measures {

struct Input {
  MatrixView kernel;  // Symmetric, and gone once it is summarised.
  double scale;       // Brings its largest entry to 1, so that rounding is about kRounding.
  double parameter;
  Readout readout;
  double readouts;
  Array squared_lengths{};  // Only if the kernel is of coordinates in a span (see span.h).

  Index size() const { return kernel.rows(); }
};

class Summary {
 public:
  virtual ~Summary() = default;

  // `other` comes from the same measure.
  virtual double distance(const Summary& other, Executor& executor) const = 0;

  // The summary of the kernel with its stimuli in `order`. Only with the trait kReorders.
  virtual std::unique_ptr<const Summary> reordered(const Indices& /*order*/) const {
    return nullptr;
  }
};

// Null where the measure is undefined for the kernel.
using Prepared = std::unique_ptr<const Summary>;
using Prepare = Prepared(const Input& input, Executor& executor);

// The distance, and its gradients with respect to the two kernels.
using Differentiate = Gradients(const Input& first, const Input& second, Executor& executor);

// Where a measure is the chord between vectors that are linear in the centred kernels: the squared
// length of one, up to a factor. That serves without the vectors where stimuli are many.
using Form = double(const CentredSums& sums);

// alignment.cpp
Prepare alignment;

// embeddings.cpp: the chords between unit vectors.
Prepare kernel_chord, u_centred_chord, rdm_chord, centred_rdm_chord, distance_chord, rbf_chord;
Differentiate kernel_chord_gradients;

// quadratic_forms.cpp
Form kernel_form, u_centred_form, rdm_form, centred_rdm_form;

// gulp.cpp
Prepare gulp;

// rotations.cpp
Prepare procrustes, wasserstein, aligned_cosine;
Differentiate wasserstein_gradients;

// ranks.cpp
Prepare ranked_rdm_chord, rho_a, tau_a;

// neighbours.cpp
Prepare mutual_knn, jaccard, second_order_cosine;

}  // namespace repcompare::measures
