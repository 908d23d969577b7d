# Runs a block whose members are all kernels. Metrics that rest on the same numbers share them.

run_on_kernels <- function(job, entries, settings, tally) {
  shape <- job_shape(job, entries)
  sources <- vapply(entries, metric_source, "", is_shuffled(job$samples))
  gather(metric_blocks(sources), shape, entries, function(group) {
    chosen <- entries[group$metrics]
    run <- switch(sub(" .*", "", group$kind),
      core = run_in_core,
      spectra = run_spectra,
      own = run_own_metric
    )
    values <- run(job, chosen, settings, tally(shape[1] * shape[2], length(chosen)))
    as_values(values, shape[1], shape[2])
  })
}

# The core's metrics share each sample's subsets. Under shuffles they run `apart`, because each then
# holds its summaries of the unshuffled side throughout.
metric_source <- function(entry, apart) {
  if (!is.null(entry$from_spectra)) {
    "spectra"
  } else if (is.null(entry$compare)) {
    paste("core", if (apart) measure_key(entry))
  } else {
    paste("own", entry$name)
  }
}

measure_key <- function(entry) {
  if (!is.null(entry$measure)) sprintf("%s %a", entry$measure, metric_parameter(entry))
}

# `values` has each metric's `estimate`, and its `se` if it has one.
as_values <- function(values, pairs, samples) {
  shape <- c(pairs, samples, length(values))
  field <- function(name) {
    filled <- lapply(values, function(one) rep_len(one[[name]] %||% 0, pairs * samples))
    array(unlist(filled, use.names = FALSE), shape, list(NULL, NULL, names(values)))
  }
  estimate <- field("estimate")
  lapply(list(estimate = estimate, se = field("se")), replace, is.na(estimate), NA)
}

run_in_core <- function(job, entries, settings, progress) {
  keys <- vapply(entries, function(entry) entry$quantity %||% measure_key(entry), "")
  quantities <- as.character(unique(metric_field(entries, "quantity")))
  is_measure <- !keys %in% quantities & !duplicated(keys)
  measures <- lapply(stats::setNames(entries, keys)[is_measure], function(entry) {
    list(measure = entry$measure, parameter = metric_parameter(entry))
  })
  passes <- length(measures) + (length(quantities) > 0)
  report <- function(done) progress(done / passes)
  core <- within_memory(core_compare(job, quantities, measures, settings, report))
  Map(function(entry, found) {
    se <- if (!is.null(found$se)) entry$se(found$estimate, found$se)
    list(estimate = entry$transform(found$estimate), se = se)
  }, entries, core[keys])
}

# For questions about the one sample of all stimuli. `from_spectra` takes a column of contrasts for
# each pair, the sample's seed, the settings and a function for its progress.
run_spectra <- function(job, entries, settings, progress) {
  spectra <- within_memory(core_spectra(job, settings, function(done) progress(done / 2)))
  waiting <- function(done) progress(ncol(spectra) / 2)
  lapply(entries, \(entry) entry$from_spectra(spectra, job$samples[[1]]$seed, settings, waiting))
}

# Every call starts from the same random state, so that none depends on the blocks or the workers.
run_own_metric <- function(job, entries, settings, progress) {
  entry <- entries[[1]]
  estimate <- keeping_random_state(vapply(seq_along(job$samples), function(index) {
    sample <- job$samples[[index]]
    kernels <- Map(function(kernel, other) {
      kernel <- take_stimuli(kernel, if (other) sample$other_rows else sample$rows)
      # Shuffled stimuli take the names of those whose places they take.
      `dimnames<-`(kernel, square_names(job$labels[sample$rows %||% TRUE]))
    }, job$kernels, job$on_other_rows)
    vapply(seq_along(job$from), function(pair) {
      progress((index - 1) * length(job$from) + pair - 1)
      set.seed(settings$own_seed, "default", "default", "default")
      call_own_metric(entry, kernels[c(job$from[pair], job$to[pair])])
    }, 1)
  }, numeric(length(job$from))))
  stats::setNames(list(list(estimate = estimate)), names(entries))
}

call_own_metric <- function(entry, pair) {
  subject <- "The metric {.val {entry$name}}, on {.val {names(pair)}},"
  value <- withCallingHandlers(entry$compare(pair[[1]], pair[[2]]), error = function(error) {
    fail("metric", paste(subject, "failed."), parent = error)
  })
  if (length(value) != 1 || !(is.numeric(value) || identical(c(value), NA))) {
    fail("metric", paste(subject, "must return one number, not {describe(value)}."))
  }
  as.double(value)
}
