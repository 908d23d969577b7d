#include "representation/inspection.h"

#include <algorithm>
#include <cmath>

#include "linalg/column_blocks.h"
#include "linalg/constants.h"
#include "linalg/lowest_eigenvalue.h"
#include "linalg/order.h"
#include "linalg/triangular.h"
#include "linalg/tridiagonal.h"
#include "linalg/tuned.h"
#include "representation/thin_products.h"

namespace repcompare {
namespace {

// Undefined if an entry is not finite.
double largest_entry(const MatrixView& kernel, Executor& executor) {
  const Array largest = map_columns(kernel.rows(), kernel.cols(), executor, [&](Index col) {
    return tuned::routines().largest_magnitude(kernel.col(col).data(), kernel.rows());
  });
  return largest.allFinite() ? largest.maxCoeff() : kUndefined;
}

// Each entry below the diagonal meets its mirror image once. The images of a few columns lie in
// short runs, which the processor would not fetch ahead by itself.
double asymmetry_of(const MatrixView& kernel, double scale, Executor& executor) {
  const Index size = kernel.rows();
  Array squares = Array::Zero(size);
  for_column_blocks(size, size, executor, [&](Index first, Index count) {
    for (Index row = first + 1; row < size; ++row) {
      const double* ahead = kernel.col(std::min(row + kLine, size - 1)).data() + first;
      for (Index j = 0; j < count; j += kLine) __builtin_prefetch(ahead + j);
      for (Index col = first; col < std::min(first + count, row); ++col) {
        const double entry = kernel(row, col), image = kernel(col, row);
        if (entry != image) squares[col] += std::pow(entry * scale - image * scale, 2);
      }
    }
  });
  return std::sqrt(squares.sum() / 2);
}

// The centred part and the means are orthogonal, so their squares add up. A matrix that is not
// symmetric to within rounding gets only rough facts, and is refused anyway.
void measure(const MatrixView& symmetric, KernelFacts& facts, Executor& executor) {
  const Index size = symmetric.rows();
  const double count = static_cast<double>(size), scale = 1 / facts.largest_entry;
  // Measured from one entry, a large constant neither cancels nor seems to vary.
  const double corner = symmetric(0, 0) * scale;
  const auto shifted = symmetric.array() * scale - corner;
  const Array means =
      map_columns(size, size, executor, [&](Index col) { return shifted.col(col).mean(); });
  const Array margins = means - means.mean() / 2;
  const Array squares = map_columns(size, size, executor, [&](Index col) {
    return (shifted.col(col) - margins - margins[col]).square().sum();
  });
  facts.trace = (symmetric.diagonal() * scale).sum();
  facts.centred_trace = (symmetric.diagonal().array() * scale - corner - means).sum();
  facts.centred_norm = std::sqrt(squares.sum());
  facts.offset = std::sqrt(count * (means + corner).square().sum());
  facts.norm = std::sqrt(std::pow(facts.centred_norm, 2) + 2 * std::pow(facts.offset, 2) -
                         std::pow(count * (means.mean() + corner), 2));
}

double lowest_eigenvalue(const MatrixView& symmetric, const KernelFacts& facts,
                         Definiteness definiteness, Executor& executor) {
  const Index size = symmetric.rows();
  PaddedMatrix scaled(size, size);
  const auto fill = [&] {
    for_column_blocks(size, size, executor, [&](Index first, Index count) {
      scaled.view().middleCols(first, count) =
          symmetric.middleCols(first, count) * (1 / facts.largest_entry);
    });
  };
  if (definiteness == Definiteness::kCheck) {
    fill();
    scaled.view().diagonal().array() += kRounding * facts.norm;
    if (cholesky(scaled, executor)) return 0;
  }
  fill();
  return eigenvalues(tridiagonalise(scaled, executor)).minCoeff();
}

// No submatrix or subspace has an eigenvalue below the whole matrix's lowest. Products find one
// that is large, and a part that is factored finds many small ones, as noise leaves them.
double probed_eigenvalue(const MatrixView& kernel, const KernelFacts& facts, Executor& executor) {
  const Index size = kernel.rows();
  const auto times = [&](const Eigen::MatrixXd& vectors, Executor& threads) {
    return kernel_times(kernel, vectors / facts.largest_entry, threads);
  };
  const Indices rows = thinned(index_range(0, size), std::min<Index>(512 + size / 12, 2048));
  const Square part = Square{kernel.data(), size}.subset(rows);
  return std::min({0.0, lowest_ritz_value(times, size, executor),
                   lowest_eigenvalue(part.view(), facts, Definiteness::kCheck, executor)});
}

// The square of a kernel's norm over that of its trace is the mean squared cosine between two
// stimuli, if each is drawn in proportion to its squared length.
double norm_over_trace(const Features& features, Executor& executor) {
  constexpr Index kDrawn = 128;
  const Array squares = squared_lengths(features, executor), shares = squares / squares.sum();
  Indices rows;
  std::vector<double> weights;
  double passed = 0.5;
  for (Index row = 0; row < shares.size(); ++row) {
    double hits = 0;
    passed = std::modf(passed + kDrawn * shares[row], &hits);
    if (hits == 0) continue;
    rows.push_back(row);
    weights.push_back(hits / kDrawn);
  }
  const Kernels kernels = form_kernels(features.subset(rows), executor);
  const MatrixView drawn = kernels.plain.view();
  double sum = shares.square().sum();
  for (Index j = 0; j < drawn.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      sum += 2 * weights[i] * weights[j] * std::pow(drawn(i, j), 2) / (drawn(i, i) * drawn(j, j));
    }
  }
  return std::sqrt(sum);
}

}  // namespace

KernelFacts inspect_kernel(const MatrixView& kernel, Definiteness definiteness,
                           Executor& executor) {
  KernelFacts facts;
  if (definiteness == Definiteness::kSkip) facts.lowest_eigenvalue = kUndefined;
  facts.largest_entry = largest_entry(kernel, executor);
  if (!std::isnormal(facts.largest_entry)) return facts;

  facts.asymmetry = asymmetry_of(kernel, 1 / facts.largest_entry, executor);
  measure(kernel, facts, executor);
  if (definiteness == Definiteness::kProbe)
    facts.lowest_eigenvalue = probed_eigenvalue(kernel, facts, executor);
  if (definiteness != Definiteness::kCheck && definiteness != Definiteness::kLowest) return facts;
  Square symmetric{kernel.data(), kernel.rows()};
  if (facts.asymmetry > 0) symmetric.symmetrise();
  facts.lowest_eigenvalue = lowest_eigenvalue(symmetric.view(), facts, definiteness, executor);
  return facts;
}

KernelFacts inspect_moments(const Moments& moments, Index member, bool drops_mean) {
  const auto [means, gram] = scatter_of(moments, member);
  const double stimuli = drops_mean ? 0 : moments.stimuli(),
               mean_part = stimuli * means.squaredNorm();
  double crossed = 0;
  for (Index j = 0; j < means.size(); ++j) crossed += stimuli * means[j] * gram.col(j).dot(means);
  const double offset = std::sqrt(std::max(crossed, 0.0) + mean_part * mean_part);
  const double norm = std::sqrt(gram.squaredNorm() + crossed + offset * offset);
  return {1, norm, gram.norm(), 0, gram.trace() + mean_part, gram.trace(), offset, 0};
}

KernelFacts inspect_features(const Features& features, bool drops_mean, Executor& executor) {
  const Survey survey = survey_features(features, executor);
  const double centred = survey.centred_trace, trace = drops_mean ? centred : survey.trace;
  const double mean_part =
      drops_mean ? 0 : features.stimuli * (survey.means * survey.scale).square().sum();
  const double centred_norm =
      centred > 0 ? centred * norm_over_trace(survey.standard(features, true), executor) : 0;
  return {1, trace, centred_norm, 0, trace, centred, std::sqrt(trace * mean_part), 0};
}

}  // namespace repcompare
