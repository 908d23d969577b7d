#include "spectrum/sketched_spectrum.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "linalg/constants.h"
#include "linalg/order.h"
#include "spectrum/contour_integrals.h"
#include "spectrum/sketched_pencil.h"

namespace repcompare {
namespace {

// A draw gives the Bhattacharyya distance about this relative error.
constexpr double kRelativeErrorOfDraw = 0.6;

// A Bhattacharyya distance below this is the kernels' own rounding. Above the other, the distances
// round to 1.
constexpr double kRoundingDistance = 1e-20, kSaturatedDistance = 40;

// Nearer pairs are stretched to this spread, where their higher powers stand out from rounding.
constexpr double kLeastSpread = 0.1;

// Where on the line from -1 to 1 the residuals are weighed.
constexpr std::array<double, 3> kPoints = {-0.5, 0, 0.5};

// Half of what log det(I + S(s)) lies above its chord. At 0 that is the Bhattacharyya distance.
double chernoff_gap(const Array& contrasts, double s) {
  return ((s * contrasts).log1p() - (1 + s) / 2 * contrasts.log1p() -
          (1 - s) / 2 * (-contrasts).log1p())
             .sum() /
         2;
}

// Adds two contrasts of one size, up to `largest`, that have these gaps. A small contrast's is
// (1 - s^2) (r^2 / 4 - s r^3 / 6 + (1 + s^2) r^4 / 8), and `gaps` lack the first factor. The middle
// one is positive, and is met exactly.
RepeatedContrasts with_tail(const Array& singles, const std::array<double, 3>& gaps,
                            double largest) {
  const double squares = 4 * gaps[1];
  const double cubes = 6 * (gaps[0] - gaps[2]), fourths = 16 * (gaps[0] + gaps[2] - 2 * gaps[1]);
  const double wanted = std::max({std::sqrt(std::max(fourths, 0.0) / squares),
                                  std::abs(cubes) / squares, 1e-3 * std::sqrt(squares)});
  const double size = std::min({wanted, largest, 0.5});
  const double count = -squares / std::log1p(-size * size);
  const double positive = count * (1 + std::clamp(cubes / (squares * size), -1.0, 1.0)) / 2;
  RepeatedContrasts all{Array(singles.size() + 2), Array(singles.size() + 2)};
  all.values << singles, size, -size;
  all.counts << Array::Ones(singles.size()), positive, count - positive;
  return all;
}

// The variance's `excess` is at most half of it, but for chance.
double noise_of_mean(const Array& shares, double excess) {
  const double variance = (shares - shares.mean()).square().mean() / (shares.size() - 1);
  return std::sqrt(std::max(variance - excess, variance / 2));
}

}  // namespace

double RepeatedContrasts::distance(Quantity quantity, double readouts) const {
  const Array repeats = readouts * counts;
  return quantity == Quantity::kTvd ? exact_tvd(values, repeats)
                                    : exact_divergence(values, repeats);
}

int first_sketch_level(std::int64_t draws) {
  return std::max(0, static_cast<int>(std::ceil(std::log2(draws / 1e4) / 2)));
}

SketchedSpectrum::SketchedSpectrum(const Sketch& first, const Sketch& second, int level,
                                   std::uint64_t seed, Executor& executor) {
  // By the first level, which is the same however far each has been extended.
  const bool in_order =
      precedes(first.images.leftCols(sketch_width(0)), second.images.leftCols(sketch_width(0)));
  const SketchedPencil pencil(in_order ? first : second, in_order ? second : first, level, seed,
                              executor);
  if (pencil.spread() == 0) return;
  const double stretch = std::max(1.0, kLeastSpread / pencil.spread());
  const Array head = stretch * pencil.head_contrasts();
  shifts_ = pencil.contrast_shifts(executor);
  contrasts_.values =
      (head + stretch * shifts_.rowwise().mean()).min(1 - kEpsilon).max(kEpsilon - 1);

  const ProbeSeries low = pencil.residual_series(-stretch, executor);
  const ProbeSeries high = pencil.residual_series(stretch, executor);
  std::array<double, 3> rest{};  // What the single contrasts leave unexplained.
  for (std::size_t i = 0; i < kPoints.size(); ++i) {
    const double s = kPoints[i];
    ProbeSeries series = pencil.residual_series(s * stretch, executor);
    series.add(-(1 + s) / 2, high);
    series.add(-(1 - s) / 2, low);
    const double gap = chernoff_gap(head, s) + series.sum() / 2;
    rest[i] = (gap - chernoff_gap(contrasts_.values, s)) / (1 - s * s);
    if (s != 0) continue;
    const double unit = 1 / (2 * stretch * stretch);
    bhattacharyya_ = 2 * unit * gap;
    by_probe_ = unit * series.orders.rowwise().sum();
    excess_ = unit * unit * series.excess_variance();
    truncation_ = unit * series.truncation_error();
  }
  noise_ = noise_of_mean(by_probe_, excess_);

  add_rest(rest, stretch * pencil.spread());
  contrasts_.values /= stretch;
  if (rival_) rival_->values /= stretch;
}

void SketchedSpectrum::add_rest(const std::array<double, 3>& gaps, double spread) {
  const Array singles = contrasts_.values;
  if (!(gaps[1] > 0)) {  // By chance they are too much, and all count a little less.
    contrasts_.counts = Array::Constant(singles.size(), 1 + gaps[1] / chernoff_gap(singles, 0));
    return;
  }
  singles_ = singles.size();
  contrasts_ = with_tail(singles, gaps, std::sqrt(4 * gaps[1]));
  // Less than one contrast fits better where the rest really belongs to a few of the singles.
  RepeatedContrasts sparse = with_tail(singles, gaps, spread);
  if (sparse.values[singles_] > contrasts_.values[singles_]) rival_ = std::move(sparse);
}

double SketchedSpectrum::shape_error(Quantity quantity, double readouts) const {
  if (!rival_) return 0;
  return std::abs(rival_->distance(quantity, readouts) - contrasts_.distance(quantity, readouts));
}

bool SketchedSpectrum::converged() const {
  const double error = std::hypot(noise_, truncation_);
  if (std::abs(bhattacharyya_) + error < kRoundingDistance) return true;
  return error < bhattacharyya_ / 5 && truncation_ <= std::max(noise_, 1e-4 * bhattacharyya_);
}

bool SketchedSpectrum::as_precise_as(std::int64_t draws, double readouts) const {
  if (!converged()) return false;
  if (bhattacharyya_ < kRoundingDistance || readouts * bhattacharyya_ > 5 * kSaturatedDistance)
    return true;
  // A small TVD grows as the root of the Bhattacharyya distance.
  const double shape =
      rival_ ? 2 * shape_error(Quantity::kTvd, 1) / contrasts_.distance(Quantity::kTvd, 1) : 0;
  return std::hypot(noise_ / bhattacharyya_, truncation_ / bhattacharyya_, shape) <=
         kRelativeErrorOfDraw / std::sqrt(draws);
}

// The delta method. A probe moves the single contrasts, and the others take up what is left of its
// effect on the Bhattacharyya distance.
Estimate SketchedSpectrum::distance(Quantity quantity, double readouts) const {
  if (!(bhattacharyya_ > 0)) return {0, 0};
  const double value = contrasts_.distance(quantity, readouts);
  if (bhattacharyya_ < kRoundingDistance) return {value, value};
  const auto& [values, counts] = contrasts_;
  const Array repeats = readouts * counts;
  const Array gradient = quantity == Quantity::kTvd ? exact_tvd_gradient(values, repeats)
                                                    : exact_divergence_gradient(values, repeats);
  const Array own = counts * values / (2 * (1 - values.square()));
  const Index others = values.size() - singles_;
  const double slope = (gradient * values).tail(others).sum() / (own * values).tail(others).sum();
  const Array beyond = (gradient - slope * own).head(shifts_.rows());
  const Array shares = slope * by_probe_ + (shifts_.colwise() * beyond).colwise().sum().transpose();
  // The spread of a few probes is itself uncertain, and a level is kept when it happens to be low.
  // So it is raised by its own standard error.
  const double noise =
      noise_of_mean(shares, slope * slope * excess_) * (1 + 1 / std::sqrt(2.0 * shares.size()));
  return {value, std::hypot(noise, slope * truncation_, shape_error(quantity, readouts))};
}

}  // namespace repcompare
