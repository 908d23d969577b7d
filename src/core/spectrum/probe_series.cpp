#include "spectrum/probe_series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"

namespace repcompare {
namespace {

constexpr Index kOrders = 4;

// The cycles through `first` and back through `second`.
Eigen::ArrayXXd cycles(const Eigen::MatrixXd& first, const Eigen::MatrixXd& second) {
  const Eigen::ArrayXXd one_way = first.cwiseProduct(second.transpose());
  return (one_way + one_way.transpose()) / 2;
}

// From the mean of the cycles that hold each probe to that probe's linear share in the estimate.
Array probe_shares(const Array& means, double length) {
  return means.mean() + length * (means - means.mean());
}

Array shares_of_couples(const Eigen::ArrayXXd& couples) {
  return probe_shares(couples.rowwise().sum() / (couples.rows() - 1), 2);
}

// Of tr(X A A), for forms with zero diagonals, which leaves the cycles of distinct probes.
Array shares_of_triples(const Eigen::MatrixXd& x, const Eigen::MatrixXd& a, Executor& executor) {
  const Array sums = 2 * cycles(x, product(a, a, executor)).rowwise().sum() +
                     product(a, x, executor).cwiseProduct(a.transpose()).rowwise().sum().array();
  return probe_shares(sums / (3.0 * (a.rows() - 1) * (a.rows() - 2)), 3);
}

// The terms alternate, and their ratio grows slowly towards the residual's largest eigenvalue.
double ratio_of_terms(const Eigen::ArrayXXd& orders) {
  constexpr double kGrowth = 1.15;
  const double last = orders.col(kOrders - 1).mean(), before = orders.col(kOrders - 2).mean();
  return std::fmin(kGrowth * std::abs(last / before), 1);
}

double omitted_orders(const Eigen::ArrayXXd& orders) {
  const double ratio = ratio_of_terms(orders);
  return -orders.col(kOrders - 1).mean() * ratio / (1 + ratio);
}

}  // namespace

// In a trace, (N R)^m is (R (I - 2 L) R + L R L R) (N R)^(m - 2). The fourth order does without the
// second part, which is as small as the fifth.
ProbeSeries probe_series(ProbeForms forms, Executor& executor) {
  auto [lr, nr, rr] = std::move(forms);
  Eigen::ArrayXXd orders(nr.rows(), kOrders);
  orders.col(0) = -lr.diagonal();
  orders.col(1) = -rr.diagonal() / 2;
  for (Eigen::MatrixXd* form : {&lr, &nr, &rr}) form->diagonal().setZero();
  const Eigen::ArrayXXd second = -cycles(lr, lr) / 2, third = cycles(rr, nr) / 3;
  orders.col(1) += shares_of_couples(second);
  orders.col(2) = shares_of_couples(third) + shares_of_triples(nr, lr, executor) / 3;
  orders.col(3) = -shares_of_triples(rr, nr, executor) / 4;
  return {std::move(orders), second + third};
}

double ProbeSeries::sum() const { return orders.colwise().mean().sum() + omitted_orders(orders); }

double ProbeSeries::truncation_error() const {
  return std::abs(omitted_orders(orders)) * std::max(0.1, ratio_of_terms(orders) / 3);
}

// What a couple adds to the effects of its two probes shows in the shares of both, and so twice.
double ProbeSeries::excess_variance() const {
  const auto count = static_cast<double>(couples.rows());
  const Array means = couples.rowwise().sum() / (count - 1), effects = means - means.mean() / 2;
  Eigen::ArrayXXd own = (couples.colwise() - effects).rowwise() - effects.transpose();
  own.matrix().diagonal().setZero();
  return 2 * own.square().sum() / std::pow(count * (count - 1), 2);
}

}  // namespace repcompare
