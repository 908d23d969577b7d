old <- stored_results(2)[c("matched", "jackknife", "baseline", "sites", "site_tests")]
kernels <- lapply(release_features(), tcrossprod)
alignments <- c(old = "alignment_distance_2.0", new = "alignment_distance")

# A table like the stored one, as it is made today.
renewed <- function(x) {
  x <- with_current_definitions(x)
  x$estimate <- x$estimate + 10
  x
}

test_that("only tables that version 2.0 saved say that their alignment is the old one", {
  note <- "alignment of version 2.0"
  for (x in old) {
    expect_output(print(x[1, ]), note)
    expect_match(paste(drawn_text(plot(x)), collapse = " "), "Alignment distance\\sof\\s2.0")
  }
  expect_identical(best_matches(old$jackknife, "alignment_distance")$metric, alignments[["old"]])

  metric <- "alignment_distance"
  distances <- compare_kernels(kernels, NULL, metric)
  run <- stability(kernels, NULL, 8, repeats = 3, metric)
  sites <- compare_sites(kernels, kernels, metric)
  today <- list(
    distances, confint(distances), run, stability_table(run), sites, test_sites(list(sites, sites)),
    jackknife(kernels, NULL, metric), permutation_baseline(kernels, NULL, metric, 3),
    compare_group(kernels[1], kernels, metric, 3), compare_conditions(distances, c(1, 1, 2)),
    distance_rows(as.data.frame(distances)), rbind.data.frame(distances, distances)
  )
  for (x in today) expect_false(holds_old_alignment(x))
  expect_false(any(grepl(note, capture.output(print(distances)))))
})

test_that("rankings tell the two definitions apart too", {
  ranking <- stored_results(2)$ranking
  expect_output(print(ranking), "Alignment distance of 2.0")
  expect_match(plot(ranking)$labels$y, "Alignment of 2.0")
  expect_output(print(rank_models(kernels, kernels, "alignment_distance")), "Alignment distance,")
})

test_that("binding keeps the two definitions apart, in either order", {
  skip_if_not_installed("dplyr")
  assign_rows <- function(x, y) `[<-`(x, nrow(x) + seq_len(nrow(y)), , value = y)
  binders <- list(rbind, assign_rows, dplyr::bind_rows, vctrs::vec_rbind)
  for (x in old) {
    x <- x[x$metric == "alignment_distance", ]
    for (bind in binders) {
      for (parts in list(list(x, renewed(x)), list(renewed(x), x))) {
        expect_warning(bound <- do.call(bind, parts), class = "repcompare_warning_definition")
        expect_identical(bound$metric, unname(alignments[1 + (bound$estimate > 5)]))
        expect_false(holds_old_alignment(bound[bound$estimate > 5, ]))
      }
      alike <- expect_no_warning(bind(x, x))
      expect_identical(holds_old_alignment(alike), inherits(alike, "repcompare_result"))
      expect_false(holds_old_alignment(expect_no_warning(bind(renewed(x), renewed(x)))))
    }
  }
})

test_that("tests do not pool the two definitions", {
  quietly <- function(code) suppressWarnings(code, classes = "repcompare_warning_definition")
  subjects <- list(renewed(old$sites), old$sites)
  expect_refused(quietly(test_sites(subjects)), "metric", "alignment_distance_2.0")
  mixed <- quietly(rbind(old$baseline[1, ], renewed(old$baseline)[-1, ]))
  expect_refused(
    compare_conditions(mixed, c(1, 1, 2), "alignment_distance"), "undefined", "no finite distance"
  )
  expect_output(print(compare_conditions(old$baseline, c(1, 1, 2))), "alignment of version 2.0")
})
