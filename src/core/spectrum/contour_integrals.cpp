#include "spectrum/contour_integrals.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <stdexcept>
#include <vector>

#include "linalg/constants.h"
#include "runtime/executor.h"

namespace repcompare {
namespace {

using Complex = std::complex<double>;

struct Node {
  Complex t, weight;
};

// log H(t) = sum(repeats * (log(1 - r^2) / 4 + i t atanh(r) - log(1 + 2 i t r) / 2)), which is
// analytic off the imaginary axis. Each shift adds -(1/4 + t^2) shift / (1 + 2 i t r) to its term.
class LogAffinity {
 public:
  LogAffinity(const Array& contrasts, const Repeats& repeats, const Array& shifts = {})
      : contrasts_(contrasts),
        repeats_(repeats.of(contrasts)),
        shifts_(shifts * repeats_.head(shifts.size())),
        at_zero_((repeats_ * (-contrasts.square()).log1p()).sum() / 4),
        phase_rate_(
            (repeats_ * contrasts.unaryExpr([](double r) { return std::atanh(r); })).sum()) {}

  Complex operator()(Complex t) const {
    throw_if_cancelled();
    double log_modulus = 0, angle = 0;
    for (Index i = 0; i < contrasts_.size(); ++i) {
      const double real = -2 * t.imag() * contrasts_[i], imaginary = 2 * t.real() * contrasts_[i];
      log_modulus += repeats_[i] * std::log1p(real * (2 + real) + imaginary * imaginary) / 2;
      angle += repeats_[i] * std::atan2(imaginary, 1 + real);
    }
    Complex apart = 0;
    for (Index i = 0; i < shifts_.size(); ++i) apart += shifts_[i] * inverse_term(i, t);
    return at_zero_ + Complex(0, phase_rate_) * t - Complex(log_modulus, angle) / 2.0 -
           (0.25 + t * t) * apart;
  }

  // The next straight piece of a path from t: downhill for |H| but within 45 degrees of the real
  // axis, and short enough for Gauss's rule given the slope, curvature and nearest branch point.
  Complex stride(Complex t) const {
    Complex slope(0, phase_rate_);
    double curvature = 0, nearness = 0;
    for (Index i = 0; i < contrasts_.size(); ++i) {
      const Complex pull = contrasts_[i] / (1.0 + Complex(0, 2 * contrasts_[i]) * t);
      slope -= Complex(0, repeats_[i]) * pull;
      curvature += 2 * repeats_[i] * std::norm(pull);
      nearness = std::max(nearness, 2 * std::abs(pull));
    }
    for (Index i = 0; i < shifts_.size(); ++i) {
      const Complex inverse = inverse_term(i, t), turn(0, 2 * contrasts_[i]);
      slope -= shifts_[i] * inverse * (2.0 * t - (0.25 + t * t) * turn * inverse);
      curvature += 2 * shifts_[i] * std::norm(inverse) * std::sqrt(std::norm(inverse));
    }
    const double resolution = std::max({nearness, std::abs(slope) / 10, std::sqrt(curvature) / 2});
    const double angle = t == 0.0 ? 0 : std::atan2(slope.imag(), std::abs(slope.real()));
    return std::polar(1 / resolution, std::clamp(angle, -kPi / 4, kPi / 4));
  }

 private:
  // 1 / (1 + 2 i t r), without the cost of a complex division.
  Complex inverse_term(Index i, Complex t) const {
    const double real = 1 - 2 * t.imag() * contrasts_[i], imaginary = 2 * t.real() * contrasts_[i];
    return Complex(real, -imaginary) * (1 / (real * real + imaginary * imaginary));
  }

  const Array& contrasts_;
  Array repeats_, shifts_;
  double at_zero_, phase_rate_;
};

// Gauss-Legendre on [0, 1], by Newton's method on the Legendre polynomial.
std::vector<Node> gauss_rule() {
  constexpr int kOrder = 16;
  std::vector<Node> rule;
  for (int root = 0; root < kOrder; ++root) {
    double x = std::cos(kPi * (root + 0.75) / (kOrder + 0.5)), derivative = 0;
    for (int iteration = 0; iteration < 6; ++iteration) {
      double value = 1, lower = 0;
      for (int degree = 1; degree <= kOrder; ++degree) {
        const double next = ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree;
        lower = value;
        value = next;
      }
      derivative = kOrder * (x * value - lower) / (x * x - 1);
      x -= value / derivative;
    }
    rule.push_back({(1 - x) / 2, 1 / ((1 - x * x) * derivative * derivative)});
  }
  return rule;
}

struct Path {
  std::vector<Node> nodes;
  Complex end = 0;
};

// On the real axis H may oscillate for ever; off it, it dies. A fixed ray can blow up when a few
// large contrasts meet many small ones of the other sign, so the path follows the descent of |H|.
// It may end anywhere H is negligible, since |H| only falls from there to the right.
Path tvd_path(const LogAffinity& log_h) {
  constexpr double kNegligibleLog = -32;
  constexpr std::size_t kMostNodes = 100000;
  static const std::vector<Node> rule = gauss_rule();
  Path path;
  while (log_h(path.end).real() > kNegligibleLog) {
    if (path.nodes.size() > kMostNodes) throw std::runtime_error("The integral did not converge.");
    const Complex stride = log_h.stride(path.end);
    for (const Node& node : rule) {
      path.nodes.push_back({path.end + stride * node.t, stride * node.weight / kPi});
    }
    path.end += stride;
  }
  return path;
}

// The weight sech(pi t) dies quickly, so the trapezoid rule on the real axis always serves.
std::vector<Node> divergence_nodes() {
  constexpr double kStep = 0.09;
  std::vector<Node> nodes;
  for (int node = 0; node < 112; ++node) {
    const double t = node * kStep;
    nodes.push_back({t, (node == 0 ? kStep / 2 : kStep) / (2 * kLn2 * std::cosh(kPi * t))});
  }
  return nodes;
}

// 1 - exp(z), without cancellation near zero.
Complex complement(Complex z) {
  const double size = std::exp(z.real()), half_sine = std::sin(z.imag() / 2);
  return {2 * size * half_sine * half_sine - std::expm1(z.real()), -size * std::sin(z.imag())};
}

double integrate(const std::vector<Node>& nodes, const LogAffinity& log_h) {
  Complex total = 0;
  for (const Node& node : nodes) {
    total += node.weight * complement(log_h(node.t)) / (0.25 + node.t * node.t);
  }
  return total.real();
}

// d log H / dr = -2 r repeats (1/4 + t^2) / ((1 - r^2) (1 + 2 i t r))
Array differentiate(const std::vector<Node>& nodes, const Array& contrasts,
                    const Repeats& repeats) {
  const LogAffinity log_h(contrasts, repeats);
  Array integrals = Array::Zero(contrasts.size());
  for (const Node& node : nodes) {
    const Complex weighted = node.weight * std::exp(log_h(node.t));
    const Array real = 1 - 2 * node.t.imag() * contrasts, imaginary = 2 * node.t.real() * contrasts;
    integrals += (weighted.real() * real + weighted.imag() * imaginary) /
                 (real.square() + imaginary.square());
  }
  return 2 * repeats.of(contrasts) * contrasts * integrals / ((1 - contrasts) * (1 + contrasts));
}

bool all_zero(const Array& contrasts) { return contrasts.abs().maxCoeff() < 1e-100; }

}  // namespace

double exact_tvd(const Array& contrasts, const Repeats& repeats, const Array& shifts) {
  if (all_zero(contrasts) && shifts.sum() < 1e-200) return 0;
  const LogAffinity log_h(contrasts, repeats, shifts);
  const Path path = tvd_path(log_h);
  if (path.nodes.empty()) return 1;
  const double beyond = 2 * std::atan(0.5 / path.end).real() / kPi;
  return std::min(1.0, integrate(path.nodes, log_h) + beyond);
}

double exact_divergence(const Array& contrasts, const Repeats& repeats, const Array& shifts) {
  return std::min(1.0, integrate(divergence_nodes(), LogAffinity(contrasts, repeats, shifts)));
}

Array exact_tvd_gradient(const Array& contrasts, const Repeats& repeats) {
  if (all_zero(contrasts)) return Array::Zero(contrasts.size());
  return differentiate(tvd_path(LogAffinity(contrasts, repeats)).nodes, contrasts, repeats);
}

Array exact_divergence_gradient(const Array& contrasts, const Repeats& repeats) {
  return differentiate(divergence_nodes(), contrasts, repeats);
}

}  // namespace repcompare
