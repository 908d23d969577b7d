// From members as they come to a comparison that is valid and ready to run.

#include <algorithm>
#include <cmath>

#include "engine/product_route.h"

namespace repcompare {
namespace {

// The quoted names of the metrics that are `chosen`, each once.
template <class Chosen>
std::string name_metrics(const Comparison& comparison, const Chosen& chosen) {
  std::string names;
  for (const Request& request : comparison.requests) {
    const std::string name = quote(request.metric.name);
    if (!chosen(request.metric) || request.metric.name.empty() ||
        names.find(name) != std::string::npos)
      continue;
    names += (names.empty() ? "" : ", ") + name;
  }
  return names;
}

template <class Chosen>
bool any_metric(const Comparison& comparison, const Chosen& chosen) {
  return std::any_of(comparison.requests.begin(), comparison.requests.end(),
                     [&](const Request& request) { return chosen(request.metric); });
}

// For a kernel that only rounding keeps from being symmetric. Products can do without.
void symmetrise(Representation& member) {
  const MatrixView kernel = member.kernels.plain.view();
  member.kernels.plain = Square::holding(kernel / 2 + kernel.transpose() / 2);
}

// Roughly the arithmetic of each. Small kernels are quick and keep the digits that moments square
// away, so moments must save a fair amount.
Route choose_route(double stimuli, const Indices& widths, const std::vector<Pair>& pairs,
                   double max_stimuli) {
  constexpr double kLeastSaving = 2e6;
  double width = 0, squares = 0, reduced = 0, widest = 0;
  for (const double own : widths) {
    width += own;
    squares += own * own;
  }
  for (const auto& [from, to] : pairs) {
    const auto span = static_cast<double>(widths[from] + widths[to]);
    squares += span * span;
    reduced += 2 * std::pow(span, 3) + kLeastSaving;
    widest = std::max(widest, span);
  }
  const auto within = [&](double size, double cost) {
    return size > max_stimuli ? HUGE_VAL : cost;
  };
  const double kernels = within(stimuli, stimuli * stimuli * (width + 2 * pairs.size() * stimuli));
  const double joint = within(width, stimuli * width * width + reduced);
  const double pairwise = within(widest, stimuli * squares + reduced);
  if (kernels <= std::min(joint, pairwise)) return Route::kKernels;
  return joint <= pairwise ? Route::kJointMoments : Route::kPairMoments;
}

// The kernels of features are formed only if they have few more stimuli than the samples.
struct Plan {
  bool forms_kernels;
  double width, operations;
};

// Chooses among the routes that factor, and refuses a kernel that would be too large.
Plan plan_route(Comparison& comparison, Index sampled) {
  const std::vector<Representation>& members = comparison.members;
  const auto stimuli = static_cast<double>(members[0].stimuli);
  const double limit = comparison.options.max_stimuli;
  Indices widths;
  for (const Representation& member : members) {
    if (member.features) widths.push_back(member.features->width);
  }
  const bool only_features = widths.size() == members.size();
  if (only_features &&
      any_metric(comparison, [](const Metric& metric) { return metric.from_span; })) {
    comparison.route = choose_route(sampled, widths, comparison.pairs, limit);
  }
  bool forms = any_metric(comparison,
                          [&](const Metric& metric) { return !takes_moments(comparison, metric); });
  if (forms && only_features) {
    const std::string needy =
        name_metrics(comparison, [](const Metric& metric) { return !metric.from_span; });
    check_kernel_size(sampled, limit,
                      needy.empty()
                          ? "No kernels are needed where the features are fewer than that limit."
                          : "The kernels are needed for " + needy + ".");
    forms = stimuli <= std::min(std::max(2000.0, 4.0 * sampled), limit);
  }
  const bool joint = comparison.route == Route::kJointMoments;
  const double width = std::accumulate(widths.begin(), widths.end(), 0.0);
  return {forms, width,
          stimuli * width * ((forms ? stimuli : 0) + (joint ? width : 0)) +
              (members.size() - widths.size()) * std::pow(stimuli, 3) / 3};
}

// Forms the kernels of features, or their joint moments, or both for a mix of metrics.
void take_route(Comparison& comparison, Index sampled, Executor& executor) {
  std::vector<Representation>& members = comparison.members;
  const Plan plan = plan_route(comparison, sampled);
  executor.expect_operations(plan.operations);
  if (comparison.route == Route::kJointMoments)
    comparison.moments = with_stimuli({}, features_of(members), executor);
  if (!plan.forms_kernels || plan.width == 0) return;
  executor.for_each_job(members.size(), are_concurrent(members),
                        [&](Index k) { members[k].kernels = members[k].kernels_on({}, executor); });
}

// Refuses at once what products cannot serve and is too large to factor.
void take_product_route(Comparison& comparison, Route route, Index sampled) {
  Comparison rest{comparison.members, comparison.pairs, {}, comparison.options};
  for (const Request& request : comparison.requests) {
    if (!is_sketched(comparison.options, request) && request.metric.form == nullptr)
      rest.requests.push_back(request);
  }
  plan_route(rest, sampled);
  comparison.route = route;
}

// Where the mean is removed anyway, features are described without it. Their kernels are valid by
// construction.
std::vector<KernelFacts> inspect_members(const Comparison& comparison, bool must_be_valid,
                                         Executor& executor) {
  const std::vector<Representation>& members = comparison.members;
  const bool drops_mean = comparison.options.center.value_or(false);
  std::vector<KernelFacts> facts(members.size());
  const auto inspect = [&](Index k) {
    const Representation& member = members[k];
    if (comparison.route == Route::kJointMoments)
      return inspect_moments(comparison.moments, k, drops_mean);
    if (member.has_kernel()) {
      const bool checks = must_be_valid && !member.features;
      const Definiteness work =
          is_by_products(comparison.route) ? Definiteness::kProbe : Definiteness::kCheck;
      return inspect_kernel(member.kernels.view(drops_mean), checks ? work : Definiteness::kSkip,
                            executor);
    }
    if (comparison.route != Route::kPairMoments)
      return inspect_features(*member.features, drops_mean, executor);
    return inspect_moments(with_stimuli({}, {*member.features}, executor), 0, drops_mean);
  };
  const auto task = [&](Index k) {
    facts[k] = inspect(k);
    if (members[k].features) facts[k].lowest_eigenvalue = 0;
  };
  if (members[0].has_kernel() && !is_by_products(comparison.route)) {
    executor.for_each_matrix(members[0].stimuli, members.size(), task);
  } else {
    executor.for_each_job(members.size(), false, task);
  }
  return facts;
}

}  // namespace

Comparison on_factoring_route(Comparison comparison, Index stimuli, Executor& executor) {
  comparison.route = Route::kKernels;
  for (Representation& member : comparison.members) {
    const MatrixView kernel = member.kernels.plain.view();
    if (kernel != kernel.transpose()) symmetrise(member);
  }
  take_route(comparison, stimuli, executor);
  return comparison;
}

Findings prepare(Comparison& comparison, Index most_stimuli, double least_noise,
                 Executor& executor) {
  if (!comparison.moments.gram.empty()) {
    comparison.route = Route::kJointMoments;
  } else if (const std::optional<Route> route =
                 choose_product_route(comparison, most_stimuli, least_noise)) {
    take_product_route(comparison, *route, most_stimuli);
  } else {
    take_route(comparison, most_stimuli, executor);
  }

  std::vector<Representation>& members = comparison.members;
  std::optional<bool>& center = comparison.options.center;
  const auto is_strict = [](const Metric& metric) { return !metric.takes_indefinite; };
  Findings findings{inspect_members(comparison, any_metric(comparison, is_strict), executor), {}};
  const std::string strict = name_metrics(comparison, is_strict);
  for (std::size_t k = 0; k < members.size(); ++k) {
    check_kernel(members[k], findings.facts[k], center.value_or(false));
    check_definite(members[k].name, findings.facts[k], strict);
    if (findings.facts[k].asymmetry > 0 && !is_by_products(comparison.route))
      symmetrise(members[k]);
  }
  if (!center) {
    center = any_metric(comparison, [](const Metric& metric) { return metric.follows_center; }) &&
             settle_center(members, findings.facts);
  }
  const bool predicts =
      any_metric(comparison, [](const Metric& metric) { return metric.predictive; });
  const bool drops_mean =
      any_metric(comparison, [&](const Metric& metric) { return metric.drops_mean(*center); });
  const bool correlates =
      any_metric(comparison, [](const Metric& metric) { return !std::isnan(metric.chance); });
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (predicts)
      check_prediction(members[k], findings.facts[k], least_noise, *center, findings.cautions,
                       executor);
    if (drops_mean)
      check_without_mean(members[k], findings.facts[k], correlates, findings.cautions, executor);
  }
  return findings;
}

}  // namespace repcompare
