// Measures of each stimulus's k nearest neighbours by cosine.
//
// Stimuli that tie for the last places share them equally. Two neighbourhoods have the lesser of a
// stimulus's two shares in common, and the greater in their union. So the order of the stimuli does
// not matter, and a representation stays at zero from itself.

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "metrics/forms.h"

namespace repcompare::measures {
namespace {

// One less the cosines between patterns. A zero pattern is at right angles to all others.
class CosineDistances {
 public:
  explicit CosineDistances(const Input& input)
      : input_(input), margins_(Array::Zero(input.size())) {
    if (input.readout.center) {
      margins_ = (input.kernel * input.scale).colwise().mean();
      margins_ -= margins_.mean() / 2;
    }
    const Array squares = input.kernel.diagonal().array() * input.scale - 2 * margins_;
    // Centring leaves every entry with the rounding error of the largest.
    const double error = input.readout.center ? kRounding : 0;
    inverse_norms_ = (squares > error).select(squares.sqrt().inverse(), 0);
    tolerance_ = kRounding + error * inverse_norms_.square().maxCoeff();
  }

  Array column(Index col) const {
    const auto products = input_.kernel.col(col).array() * input_.scale - margins_ - margins_[col];
    return 1 - products * inverse_norms_ * inverse_norms_[col];
  }

  bool defined() const { return (inverse_norms_ > 0).any(); }
  double tolerance() const { return tolerance_; }

 private:
  const Input& input_;
  Array margins_, inverse_norms_;
  double tolerance_;
};

struct Neighbour {
  Index stimulus;
  double share;
};
using Neighbourhood = std::vector<Neighbour>;  // In the order of the stimuli.

Neighbourhood nearest(Array distances, Index self, Index k, double tolerance) {
  distances[self] = HUGE_VAL;
  std::vector<double> least(k);
  std::partial_sort_copy(distances.data(), distances.data() + distances.size(), least.begin(),
                         least.end());
  const double inner = least.back() - tolerance, outer = least.back() + tolerance;
  const Index inside = std::lower_bound(least.begin(), least.end(), inner) - least.begin();
  Neighbourhood result;
  result.reserve(k);
  for (Index i = 0; i < distances.size(); ++i) {
    if (distances[i] <= outer) result.push_back({i, 1});
  }
  const double share =
      static_cast<double>(k - inside) / static_cast<double>(result.size() - inside);
  for (Neighbour& neighbour : result) {
    if (distances[neighbour.stimulus] >= inner) neighbour.share = share;
  }
  return result;
}

// Calls visit(stimulus, first share, second share) for the members of either neighbourhood.
template <class Visit>
void for_each_member(const Neighbourhood& first, const Neighbourhood& second, const Visit& visit) {
  auto left = first.begin(), right = second.begin();
  while (left != first.end() || right != second.end()) {
    const bool in_first =
        right == second.end() || (left != first.end() && left->stimulus <= right->stimulus);
    const Index stimulus = in_first ? left->stimulus : right->stimulus;
    const bool in_second = right != second.end() && right->stimulus == stimulus;
    visit(stimulus, in_first ? left++->share : 0, in_second ? right++->share : 0);
  }
}

enum class Score { kMutual, kJaccard, kSecondOrder };

class Neighbours : public Summary {
 public:
  Neighbours(const CosineDistances& cosines, Index size, Index k, Score score)
      : k_(static_cast<double>(k)), score_(score) {
    if (score == Score::kSecondOrder) distances_.resize(size, size);
    for (Index i = 0; i < size; ++i) {
      throw_if_cancelled();
      const Array distances = cosines.column(i);
      neighbourhoods_.push_back(nearest(distances, i, k, cosines.tolerance()));
      if (score != Score::kSecondOrder) continue;
      distances_.col(i) = (distances > cosines.tolerance()).select(distances, 0);
    }
  }

  double distance(const Summary& summary, Executor& /*executor*/) const override {
    const auto& other = static_cast<const Neighbours&>(summary);
    Array scores(neighbourhoods_.size()), shares = Array::Zero(scores.size());
    for (Index i = 0; i < scores.size(); ++i) {
      scores[i] =
          score_ == Score::kSecondOrder ? second_order(other, i) : mismatch(other, i, shares);
    }
    return scores.mean();
  }

 private:
  // `shares` is zero before and after. Looking members up there takes no branches, unlike a merge.
  double mismatch(const Neighbours& other, Index i, Array& shares) const {
    for (const auto& [stimulus, share] : neighbourhoods_[i]) shares[stimulus] = share;
    double missed = 0;  // k less the neighbours in common.
    for (const auto& [stimulus, share] : other.neighbourhoods_[i]) {
      missed += share - std::min(share, shares[stimulus]);
    }
    for (const Neighbour& neighbour : neighbourhoods_[i]) shares[neighbour.stimulus] = 0;
    return std::min(score_ == Score::kMutual ? missed / k_ : 2 * missed / (k_ + missed), 1.0);
  }

  double second_order(const Neighbours& other, Index i) const {
    double product = 0, own_square = 0, their_square = 0;
    for_each_member(neighbourhoods_[i], other.neighbourhoods_[i],
                    [&](Index j, double own, double theirs) {
                      const double weight = std::max(own, theirs), x = distances_(j, i),
                                   y = other.distances_(j, i);
                      product += weight * x * y;
                      own_square += weight * x * x;
                      their_square += weight * y * y;
                    });
    // All neighbours may be copies of the stimulus, in one representation or in both.
    if (own_square == 0 || their_square == 0) return own_square == their_square ? 0 : 1;
    return std::max(1 - product / std::sqrt(own_square * their_square), 0.0);
  }

  double k_;
  Score score_;
  std::vector<Neighbourhood> neighbourhoods_;
  Eigen::ArrayXXd distances_;
};

// The parameter is k.
Prepared neighbours(const Input& input, Score score) {
  const CosineDistances cosines(input);
  const auto k = static_cast<Index>(input.parameter);
  if (k < 1 || k >= input.size() || !cosines.defined()) return nullptr;
  return std::make_unique<Neighbours>(cosines, input.size(), k, score);
}

}  // namespace

Prepared mutual_knn(const Input& input, Executor& /*executor*/) {
  return neighbours(input, Score::kMutual);
}

Prepared jaccard(const Input& input, Executor& /*executor*/) {
  return neighbours(input, Score::kJaccard);
}

Prepared second_order_cosine(const Input& input, Executor& /*executor*/) {
  return neighbours(input, Score::kSecondOrder);
}

}  // namespace repcompare::measures
