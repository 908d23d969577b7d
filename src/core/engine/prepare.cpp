// From members as they come to a comparison that is valid and ready to run.

#include <algorithm>
#include <cmath>

#include "engine/product_route.h"

namespace repcompare {
namespace {

// Where the mean is removed anyway, features are described without it.
KernelFacts inspect_member(const Comparison& comparison, Index k, Executor& executor) {
  const Representation& member = comparison.members[k];
  const bool drops_mean = comparison.options.center.value_or(false);
  if (comparison.route == Route::kJointMoments)
    return inspect_moments(comparison.moments, k, drops_mean);
  if (!member.has_kernel() && comparison.route == Route::kPairMoments)
    return inspect_moments(with_stimuli({}, {*member.features}, executor), 0, drops_mean);
  if (!member.has_kernel()) return inspect_features(*member.features, drops_mean, executor);
  Definiteness work =
      is_by_products(comparison.route) ? Definiteness::kProbe : Definiteness::kCheck;
  if (all_of(comparison.requests, [](auto& one) { return one.metric.has(kTakesIndefinite); }))
    work = Definiteness::kSkip;
  return inspect_kernel(member.kernels.view(drops_mean),
                        member.features ? Definiteness::kKnown : work, executor);
}

std::vector<KernelFacts> inspect_members(const Comparison& comparison, Executor& executor) {
  const std::vector<Representation>& members = comparison.members;
  const bool by_products = is_by_products(comparison.route);
  if (by_products) executor.expect_units(members.size());
  std::vector<KernelFacts> facts(members.size());
  const auto task = [&](Index k) {
    facts[k] = inspect_member(comparison, k, executor);
    if (by_products) executor.report_done(1);
  };
  if (members[0].has_kernel() && !by_products) {
    executor.for_each_matrix(members[0].stimuli, members.size(), task);
  } else {
    executor.for_each_job(members.size(), false, task);
  }
  return facts;
}

}  // namespace

std::string metrics_without(const Comparison& comparison, Trait trait) {
  std::string names;
  for (const Request& request : comparison.requests) {
    const Metric& metric = request.metric;
    if (metric.has(trait) || metric.name.empty()) continue;
    const std::string name = quote(metric.name);
    if (names.find(name) == std::string::npos) names += (names.empty() ? "" : ", ") + name;
  }
  return names;
}

Findings prepare(Comparison& comparison, Index stimuli, double least_noise, Executor& executor) {
  take_route(comparison, stimuli, least_noise, executor);
  std::vector<Representation>& members = comparison.members;
  std::optional<bool>& center = comparison.options.center;
  Findings findings{inspect_members(comparison, executor), {}};
  auto& [facts, cautions] = findings;
  const std::string strict = metrics_without(comparison, kTakesIndefinite);
  for (std::size_t k = 0; k < members.size(); ++k) {
    check_kernel(members[k], facts[k], center.value_or(false));
    check_definite(members[k].name, facts[k], strict);
    // Products can do without.
    if (facts[k].asymmetry > 0 && !is_by_products(comparison.route))
      members[k].kernels.plain.symmetrise();
  }
  if (!center) center = comparison.any_has(kFollowsCenter) && settle_center(members, facts);

  const bool drops_mean =
      any_of(comparison.requests, [&](auto& one) { return one.metric.drops_mean(*center); });
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (comparison.any_has(kPredictive))
      check_prediction(members[k], facts[k], least_noise, *center, cautions, executor);
    if (drops_mean)
      check_without_mean(members[k], facts[k], comparison.any_has(kChanceIsOne), cautions,
                         executor);
  }
  return findings;
}

}  // namespace repcompare
