#include <utility>

#include "glue.h"

namespace {

Square view_square(SEXP matrix) {
  return Rf_isNull(matrix) ? Square{} : Square{REAL_RO(matrix), Rf_nrows(matrix)};
}

// Arrays, data frames and most wide files are read where they lie, and R reads all else.
Features view_source(SEXP values, const std::string& name, Index stimuli, Index width) {
  if (Rf_inherits(values, "repcompare_feature_file")) {
    const Rcpp::Function describe = Rcpp::Environment::namespace_env("repcompare")["plain_layout"];
    const Rcpp::RObject layout = describe(values);
    if (!layout.isNULL()) {
      return features_in_file(
          name, stimuli, width,
          {Rf_translateChar(STRING_ELT(field(layout, "path"), 0)),
           static_cast<std::int64_t>(number(layout, "offset")), number(layout, "size") == 4});
    }
  }
  const bool listed = Rf_inherits(values, "data.frame");
  if (!listed && !Rf_isArray(values)) {
    const auto source = [=](const Indices& rows, Index first, Target block) {
      const Rcpp::Function read = Rcpp::Environment::namespace_env("repcompare")["feature_values"];
      const Rcpp::NumericMatrix found =
          read(values, Rcpp::String(name, CE_UTF8), rows, index_range(first, block.cols()));
      block = Rcpp::as<MatrixView>(found);
    };
    return {name, stimuli, width, source, false};
  }
  std::vector<Column> columns;
  for (Index j = 0; j < width; ++j) {
    SEXP column = listed ? VECTOR_ELT(values, j) : values;
    const Index start = listed ? 0 : j * Rf_nrows(values);
    const bool real = TYPEOF(column) == REALSXP;
    columns.push_back(
        {real ? REAL_RO(column) + start : nullptr, real ? nullptr : INTEGER_RO(column) + start});
  }
  return features_in_place(name, stimuli, std::move(columns));
}

Features view_features(const Rcpp::List& representation, const std::string& name) {
  Features features = view_source(field(representation, "features"), name,
                                  number(representation, "size"), number(representation, "width"));
  for (const Rcpp::List step : Rcpp::List(field(representation, "steps"))) {
    const auto axis = number(step, "margin") == 1 ? Axis::kStimuli : Axis::kFeatures;
    features = features.adjusted({axis, step["shift"], step["scale"]});
  }
  return features.subset(Rcpp::as<Indices>(field(representation, "rows")));
}

}  // namespace

template <>
Members Rcpp::as(SEXP members) {
  Members views;
  SEXP names = Rf_getAttrib(members, R_NamesSymbol);
  for (SEXP member : List(members)) {
    const std::string name =
        Rf_isNull(names) ? "" : Rf_translateCharUTF8(STRING_ELT(names, views.size()));
    if (Rf_isMatrix(member)) {
      views.push_back({name, Rf_nrows(member), {view_square(member)}, {}});
      continue;
    }
    const Features features = view_features(member, name);
    const Kernels formed{view_square(field(member, "kernel")),
                         view_square(field(member, "centred")), number(member, "scale", 1)};
    views.push_back({name, features.stimuli, formed, features});
  }
  return views;
}

template <>
Moments Rcpp::as(SEXP moments) {
  Moments view{{}, view_square(field(moments, "gram"))};
  for (const List part : List(field(moments, "parts")))
    view.parts.push_back({part["start"], part["scale"], part["shift"]});
  return view;
}

// These two are NULL unless the core has made them.
template <>
SEXP Rcpp::wrap(const Square& square) {
  return square.owner ? wrap(*square.owner) : R_NilValue;
}

template <>
SEXP Rcpp::wrap(const Moments& moments) {
  if (!moments.gram.owner) return R_NilValue;
  const List parts = map_list(moments.parts, [](const Moments::Part& part) {
    return List::create(_["start"] = part.start, _["scale"] = part.scale, _["shift"] = part.shift);
  });
  return List::create(_["parts"] = parts, _["gram"] = moments.gram);
}

// A vector for each fact.
template <>
SEXP Rcpp::wrap(const std::vector<KernelFacts>& facts) {
  using Facts = KernelFacts;
  const auto column = [&](double Facts::*fact) { return mapped(facts, fact); };
  return List::create(
      _["largest_entry"] = column(&Facts::largest_entry), _["norm"] = column(&Facts::norm),
      _["centred_norm"] = column(&Facts::centred_norm), _["trace"] = column(&Facts::trace),
      _["centred_trace"] = column(&Facts::centred_trace), _["offset"] = column(&Facts::offset),
      _["lowest_eigenvalue"] = column(&Facts::lowest_eigenvalue));
}
