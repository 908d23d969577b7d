#include "linalg/tridiagonal.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "linalg/band_reduction.h"
#include "linalg/constants.h"
#include "linalg/tuned.h"

namespace repcompare {
namespace {

// Up to here a triangle takes under 5 MB, and one stage is the quicker if the cache holds that.
constexpr Index kLargestSingleStage = 1100;

// The eigenvalue of the trailing 2 x 2 block that is nearer to its last entry.
double wilkinson_shift(double before, double last, double squared_coupling) {
  const double half_gap = (before - last) / 2;
  const double root = std::sqrt(half_gap * half_gap + squared_coupling);
  return last - squared_coupling / (half_gap + std::copysign(root, half_gap));
}

// One shifted QR step on rows first..last, in Pal, Walker and Kahan's form without square roots.
void qr_step(Array& diagonal, Array& couplings, Index first, Index last) {
  const double shift = wilkinson_shift(diagonal[last - 1], diagonal[last], couplings[last - 1]);
  double cosine = 1, sine = 0;  // Both squared.
  double gamma = diagonal[first] - shift;
  double pivot = gamma * gamma;
  for (Index row = first; row < last; ++row) {
    const double coupling = couplings[row], radius = pivot + coupling;
    if (row > first) couplings[row - 1] = sine * radius;
    const double earlier_cosine = cosine, earlier_gamma = gamma;
    // Dividing by both at once keeps the second division off the critical path.
    const double inverse_radius = 1 / radius, inverse_cosine = radius / pivot;
    cosine = pivot * inverse_radius;
    sine = coupling * inverse_radius;
    gamma = (pivot * (diagonal[row + 1] - shift) - coupling * earlier_gamma) * inverse_radius;
    diagonal[row] = earlier_gamma + (diagonal[row + 1] - gamma);
    pivot = cosine > 1e-200 ? gamma * gamma * inverse_cosine : earlier_cosine * coupling;
  }
  couplings[last - 1] = sine * pivot;
  diagonal[last] = gamma + shift;
}

Tridiagonal reflect_columns(PaddedMatrix& symmetric, double* mirrors,
                            const tuned::SharedSweep& shared) {
  const Index size = symmetric.rows();
  Tridiagonal result{Array(size), Array(size - 1)};
  PaddedMatrix work(size, 4);
  tuned::routines().tridiagonalise(size, symmetric.at(0, 0), symmetric.stride(), work.at(0, 0),
                                   result.diagonal.data(), result.squared_off_diagonal.data(),
                                   mirrors, shared);
  return result;
}

// One thread leads the reduction, and all take parts of its sweeps, which are too short to start
// threads for. The parts depend on the size alone, and their products are added in order.
class SharedSweeps {
 public:
  explicit SharedSweeps(PaddedMatrix& matrix)
      : matrix_(matrix), products_(matrix.rows(), kMostParts) {}

  void lead(Index columns, const tuned::Reflections& reflections) {
    parts_ = std::clamp<Index>(columns / 400 * 2, 1, kMostParts);
    columns_ = columns;
    reflections_ = reflections;
    done_ = 0;
    open_ = parts_;
    take_parts();
    wait_for(done_, parts_);
    const Index rows = round_up(columns, kLine);
    Eigen::Map<Array> product(reflections.y, rows);
    product.setZero();
    for (Index part = 0; part < parts_; ++part) {
      Eigen::Map<Array> own(products_.at(0, part), rows);
      product += own;
      own.setZero();
    }
  }

  void help() {
    while (!finished_) {
      take_parts();
      throw_if_cancelled();
      std::this_thread::yield();
    }
  }

  void finish() { finished_ = true; }

 private:
  static constexpr Index kMostParts = 8;

  // Parts of a triangle with equal areas.
  Index start_of(Index part) const {
    return std::min(round_up(columns_ * std::sqrt(static_cast<double>(part) / parts_), kLine),
                    columns_);
  }

  void take_parts() {
    for (Index open = open_; open > 0; open = open_) {
      if (!open_.compare_exchange_weak(open, open - 1)) continue;
      tuned::Reflections own = reflections_;
      own.y = products_.at(0, open - 1);
      tuned::routines().sweep(matrix_.at(0, 0), matrix_.stride(), start_of(open - 1),
                              start_of(open), own);
      ++done_;
    }
  }

  PaddedMatrix& matrix_;
  PaddedMatrix products_;
  Index parts_ = 0, columns_ = 0;
  tuned::Reflections reflections_{};
  std::atomic<Index> open_{0}, done_{0};
  std::atomic<bool> finished_{false};
};

}  // namespace

Tridiagonal tridiagonalise(PaddedMatrix& symmetric, Executor& executor) {
  if (symmetric.rows() <= kLargestSingleStage) return reflect_columns(symmetric, nullptr, {});
  reduce_to_band(symmetric, executor);
  return tridiagonalise_band(symmetric, executor);
}

Tridiagonal tridiagonalise(PaddedMatrix& symmetric, PaddedMatrix& mirrors, Executor& executor) {
  if (symmetric.rows() <= 400) return reflect_columns(symmetric, mirrors.at(0, 0), {});
  SharedSweeps sweeps(symmetric);
  Tridiagonal result;
  executor.for_each(std::min(executor.threads(), 8), [&](Index task) {
    if (task > 0) return sweeps.help();
    result = reflect_columns(
        symmetric, mirrors.at(0, 0),
        [&](Index columns, const auto& reflections) { sweeps.lead(columns, reflections); });
    sweeps.finish();
  });
  return result;
}

double spectral_bound(const Tridiagonal& matrix) {
  const Array& couplings = matrix.squared_off_diagonal;
  const double largest_coupling = couplings.size() == 0 ? 0 : couplings.maxCoeff();
  return matrix.diagonal.abs().maxCoeff() + 2 * std::sqrt(largest_coupling);
}

Array eigenvalues(Tridiagonal matrix) {
  Array& diagonal = matrix.diagonal;
  Array& couplings = matrix.squared_off_diagonal;
  const double scale = spectral_bound(matrix);
  if (scale < 1e-100) return diagonal;
  diagonal /= scale;
  couplings /= scale * scale;
  // Work on the lowest block that still hangs together. A coupling below the diagonal's rounding
  // must count as negligible: no shift could resolve it.
  Index steps_left = 30 * couplings.size();
  for (Index last = couplings.size(); last > 0;) {
    Index first = last;
    while (first > 0 && couplings[first - 1] > kEpsilon * kEpsilon) --first;
    if (first == last) {
      --last;
      continue;
    }
    if (steps_left-- == 0) throw std::runtime_error("The eigenvalues did not converge.");
    if (last - first > 256) throw_if_cancelled();
    qr_step(diagonal, couplings, first, last);
  }
  return diagonal * scale;
}

}  // namespace repcompare
