// The module repcompare._core. It only converts; _core.pyi has its signatures.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "repcompare.h"

namespace nb = nanobind;
using namespace repcompare;

namespace {

template <class Number>
using Strided = nb::ndarray<const Number, nb::ndim<2>, nb::device::cpu>;
using Kernel = nb::ndarray<const double, nb::ndim<2>, nb::f_contig, nb::device::cpu>;
using Output = nb::ndarray<double, nb::ndim<2>, nb::f_contig, nb::device::cpu>;
using Wanted = std::tuple<std::string, std::string, double>;  // Metric, its name here, parameter.

// Runs `work` without the GIL, but takes that now and then to honour Ctrl-C and show progress.
template <class Work>
auto released(int threads, const nb::callable& progress, const Work& work) {
  const nb::gil_scoped_release without_gil;
  Executor executor(threads, [&](double done) {
    const nb::gil_scoped_acquire with_gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    progress(done);
  });
  return work(executor);
}

std::vector<std::string> to_texts(const Cautions& cautions) {
  std::vector<std::string> texts;
  for (const Error& caution : cautions) texts.emplace_back(caution.what());
  return texts;
}

std::vector<double> to_list(const Array& values) {
  return {values.data(), values.data() + values.size()};
}

// The values stay where they lie, in their own precision and order.
template <class Number>
Features view_features(const Strided<Number>& values) {
  const auto source = [values](const Indices& rows, Index first, Target block) {
    constexpr Index kTile = 16;
    const auto view = values.view();
    for (Index top = 0; top < block.rows(); top += kTile) {
      for (Index j = 0; j < block.cols(); ++j) {
        for (Index i = top; i < std::min(top + kTile, block.rows()); ++i)
          block(i, j) = view(rows[i], first + j);
      }
    }
  };
  return {"features", static_cast<Index>(values.shape(0)), static_cast<Index>(values.shape(1)),
          source, true};
}

Representation of_kernel(const std::string& name, const Kernel& kernel) {
  const auto size = static_cast<Index>(kernel.shape(0));
  return {name, size, {Square{kernel.data(), size}}, {}};
}

Representation of_features(const std::string& name, Features features, const Indices& rows) {
  features.name = name;
  features = features.subset(rows);
  return {name, features.stimuli, {}, features};
}

Features normalise(const Features& features, bool standardize, Normalize normalize,
                   const std::vector<std::string>& labels, const nb::callable& progress) {
  return released(1, progress,
                  [&](Executor&) { return normalised(features, standardize, normalize, labels); });
}

void add_kernel(const Features& features, const Output& kernel, int threads,
                const nb::callable& progress) {
  Eigen::Map<Eigen::MatrixXd> target(kernel.data(), features.stimuli, features.stimuli);
  released(threads, progress,
           [&](Executor& executor) { linear_kernel(features, target, executor); });
}

Comparison new_comparison(std::vector<Representation> members, std::vector<Pair> pairs,
                          const std::vector<Wanted>& wanted, double readouts, Method method,
                          std::int64_t draws, std::optional<bool> center, double max_stimuli,
                          double max_bytes) {
  std::vector<Request> requests;
  for (const auto& [known, name, parameter] : wanted) {
    requests.push_back({find_metric(known), readouts});
    requests.back().metric.name = name;
    requests.back().metric.parameter = parameter;
  }
  return {std::move(members),
          std::move(pairs),
          requests,
          {method, draws, center, max_stimuli, std::min(max_bytes, physical_memory())}};
}

// Returns how `center` was settled, and the cautions.
std::pair<bool, std::vector<std::string>> run(Comparison& comparison, double noise,
                                              std::uint64_t seed, const Output& estimate,
                                              const Output& se, int threads,
                                              const nb::callable& progress) {
  const Index stimuli = comparison.members[0].stimuli;
  const Findings findings = released(threads, progress, [&](Executor& executor) {
    return prepare(comparison, stimuli, noise, executor);
  });
  const Readout readout{noise, static_cast<double>(stimuli), *comparison.options.center};
  released(threads, progress, [&](Executor& executor) {
    compare(comparison, {Sample{{}, false, {}, readout, seed}}, {estimate.data(), se.data()},
            executor);
  });
  return {readout.center, to_texts(findings.cautions)};
}

Description describe_member(const Representation& member, double max_stimuli, int threads,
                            const nb::callable& progress) {
  return released(threads, progress,
                  [&](Executor& executor) { return describe(member, max_stimuli, executor); });
}

std::pair<double, std::vector<double>> of_contrasts(const std::string& name,
                                                    const std::vector<double>& values,
                                                    double readouts) {
  const Array contrasts = Eigen::Map<const Array>(values.data(), values.size());
  const Metric& metric = find_metric(name);
  const double found = exact_distance(contrasts, metric.quantity, readouts);
  return {
      metric.transform.value(found),
      to_list(metric.transform.slope(found) * exact_slopes(contrasts, metric.quantity, readouts))};
}

void raise_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("repcompare.errors").attr("RepcompareError");
    PyErr_SetObject(type.ptr(), type.attr("from_core")(error.what()).ptr());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  nb::register_exception_translator(raise_error);

  nb::enum_<Method>(module, "Method")
      .value("monte_carlo", Method::kMonteCarlo)
      .value("exact", Method::kExact)
      .value("paper", Method::kPaper);
  nb::enum_<Normalize>(module, "Normalize")
      .value("none", Normalize::kNone)
      .value("cosine", Normalize::kCosine)
      .value("correlation", Normalize::kCorrelation);

  nb::class_<Metric>(module, "Metric")
      .def_ro("name", &Metric::name)
      .def_ro("parameter_name", &Metric::parameter_name)
      .def_ro("parameter", &Metric::parameter)
      .def_prop_ro("sampled", [](const Metric& metric) { return is_integral(metric.quantity); });
  nb::class_<Features>(module, "Features")
      .def("normalised", &normalise)
      .def("add_kernel", &add_kernel);
  nb::class_<Representation>(module, "Member").def("describe", &describe_member);
  nb::class_<Comparison>(module, "Comparison").def("run", &run);
  nb::class_<Description>(module, "Description")
      .def_ro("mean_share", &Description::mean_share)
      .def_ro("top_share", &Description::top_share)
      .def_ro("effective_rank", &Description::effective_rank)
      .def_ro("negative_share", &Description::negative_share)
      .def_ro("dominant_share", &Description::dominant_share)
      .def_ro("dominant", &Description::dominant)
      .def_prop_ro("cautions", [](const Description& found) { return to_texts(found.cautions); });

  module.def("metrics", &metrics, nb::rv_policy::copy);
  module.def("view_features", &view_features<double>);
  module.def("view_features", &view_features<float>);
  module.def("of_features", &of_features);
  module.def("of_kernel", &of_kernel, nb::arg(), nb::arg().noconvert(), nb::keep_alive<0, 2>());
  module.def("new_comparison", &new_comparison, nb::keep_alive<0, 1>());
  module.def("check_kernel_size", &check_kernel_size);
  module.def("of_contrasts", &of_contrasts);
}
