#include "representation/normalisation.h"

#include <limits>

#include "representation/kernels.h"
#include "runtime/error.h"

namespace repcompare {
namespace {

Array checked_squares(const Features& features, Axis axis) {
  Array squares = line_squares(features, axis);
  if (!squares.allFinite()) refuse_range(features, true);
  if ((squares > 0 && squares < std::numeric_limits<double>::min()).any())
    refuse_range(features, false);
  return squares;
}

}  // namespace

Features normalised(Features features, bool standardize, Normalize normalize,
                    const std::vector<std::string>& labels) {
  if (standardize) {
    Step step = centring(features, Axis::kFeatures);
    const Array squares = checked_squares(features.adjusted(step), Axis::kFeatures);
    step.scale = (squares > 0).select(((features.stimuli - 1.0) / squares).sqrt(), 0);
    features = features.adjusted(step);
  }
  if (normalize == Normalize::kNone) return features;

  const bool cosine = normalize == Normalize::kCosine;
  Step step =
      cosine ? Step{Axis::kStimuli, Array::Zero(features.stimuli), Array::Ones(features.stimuli)}
             : centring(features, Axis::kStimuli);
  const Array squares = checked_squares(features.adjusted(step), Axis::kStimuli);
  if (Index flat = 0; squares.minCoeff(&flat) == 0) {
    throw Error("zero", text("Stimulus ", labels.empty() ? text(flat + 1) : quote(labels[flat]),
                             cosine ? " has an all-zero pattern, so its cosine"
                                    : " has a constant pattern, so its correlation",
                             " with others is undefined."));
  }
  step.scale = squares.sqrt().inverse();
  return features.adjusted(step);
}

}  // namespace repcompare
