// The alignment distance: log det(A + B) for two readouts' covariances, on a scale from the least
// that their spectra allow to what shuffled stimuli give. vignette("method") derives it.

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "linalg/log_product.h"
#include "linalg/triangular.h"
#include "linalg/tridiagonal.h"
#include "metrics/forms.h"
#include "metrics/shuffled_determinant.h"

namespace repcompare::measures {
namespace {

// Every readout gets this share of the degrees of freedom that it would have at the great gain.
constexpr double kShareOfFreedom = 0.25;
constexpr double kGreatGain = 1e5;

// Per dimension. Below it, the rounding of the determinants would show in the result.
constexpr double kNarrowestScale = 1e-11;

// For a spectrum that sums to 1. The freedom is concave in the gain, so Newton's steps rise to it.
double readout_gain(const Array& spectrum) {
  const auto freedom = [&](double gain) { return (gain * spectrum / (1 + gain * spectrum)).sum(); };
  const double wanted = kShareOfFreedom * freedom(kGreatGain);
  double gain = 0, step = 0;
  do {
    step = (wanted - freedom(gain)) / (spectrum / (1 + gain * spectrum).square()).sum();
    gain += step;
  } while (step > 1e-10 * gain);
  return gain;
}

// A covariance I + signal. The determinants are those of the mean of two covariances, so that
// dimensions without signal, which a reduced kernel leaves out, add nothing.
class Alignment : public Summary {
 public:
  Alignment(PaddedMatrix signal, Array spectrum, double dimensions)
      : covariance_(std::move(signal)),
        spectrum_(std::move(spectrum)),
        shuffled_(spectrum_, dimensions) {
    covariance_.view().diagonal().array() += 1;
  }

  double distance(const Summary& summary, Executor& executor) const override {
    const auto& other = static_cast<const Alignment&>(summary);
    const Array aligned = 1 + (spectrum_ + other.spectrum_) / 2;
    const double least = log_product(aligned), chance = shuffled_.log_mean(other.shuffled_);
    if (!(chance - least > kNarrowestScale * static_cast<double>(aligned.size())))
      return kUndefined;

    PaddedMatrix scratch(aligned.size(), aligned.size());
    const double found = 2 * log_volume_of_mean(covariance_, other.covariance_, scratch, executor);
    return std::isnan(found) ? kUndefined : std::max(found - least, 0.0) / (chance - least);
  }

 private:
  PaddedMatrix covariance_;
  Array spectrum_;  // The signal's, sorted.
  ShuffledDeterminant shuffled_;
};

}  // namespace

Prepared alignment(const Input& input, Executor& executor) {
  if (input.size() < 2) return nullptr;
  PaddedMatrix signal = without_mean(input), scratch(signal.view());
  Array spectrum = eigenvalues(tridiagonalise(scratch, executor));
  std::sort(spectrum.data(), spectrum.data() + spectrum.size());

  const bool reduced = input.readout.stimuli > static_cast<double>(input.size());
  if (spectrum.maxCoeff() - (reduced ? 0 : spectrum[0]) <= rounding(input)) return nullptr;
  const double lift = std::max(-spectrum[0], 0.0);
  spectrum += lift;
  signal.view().diagonal().array() += lift;
  const double trace = spectrum.sum(), gain = readout_gain(spectrum / trace) / trace;
  signal.view() *= gain;
  return std::make_unique<Alignment>(std::move(signal), gain * spectrum, input.readout.stimuli - 1);
}

}  // namespace repcompare::measures
