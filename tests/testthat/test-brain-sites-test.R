random_gains <- function(sites, models, subjects) {
  array(rnorm(sites * models * subjects), c(sites, models, subjects))
}

# For sites x models x subjects in time: the t values, and the mass of the cluster that each is in.
plain_clusters <- function(gains, threshold) {
  subjects <- dim(gains)[3]
  t <- apply(gains, 1:2, \(x) mean(x) / sd(x) * sqrt(subjects))
  passes <- c(rbind(t > qt(1 - threshold, subjects - 1), FALSE))
  statistic <- c(rbind(apply(gains, 1:2, \(x) sum(x) / sqrt(sum(x^2))), 0))
  masses <- ave(statistic * passes, cumsum(!passes), FUN = sum) * passes
  list(t = c(t), masses = c(matrix(masses, ncol = ncol(t))[seq_len(nrow(t)), ]))
}

test_that("both corrections match all sign flips in plain R", {
  set.seed(1)
  gains <- random_gains(9, 2, 6) + c(0, 1, 2, 1, -3, 0, 0, 1, 1, 1, 1, rep(0, 7))
  tests <- test_sites(site_scores(gains), "time", threshold = 0.1)
  signs <- expand.grid(rep(list(c(1, -1)), 6))
  flipped <- apply(signs, 1, \(flip) plain_clusters(gains * rep(flip, each = 18), 0.1))
  p_values <- function(part) {
    maxima <- sapply(flipped, \(flip) max(flip[[part]]))
    sapply(flipped[[1]][[part]], \(value) mean(maxima >= value))
  }
  expect_equal(tests$p_adjusted, p_values("t"))
  expect_equal(tests$p_cluster, ifelse(flipped[[1]]$masses > 0, p_values("masses"), NA))
  expect_equal(tests$p_value, pt(-flipped[[1]]$t, 5))
  expect_equal(tests$estimate, 1 - c(apply(gains, 1:2, mean)))
  expect_equal(tests$subject_se, c(apply(gains, 1:2, sd)) / sqrt(6))
  expect_false(tests$cluster[9] == tests$cluster[10])
})

test_that("random flips follow the seed, not the threads, and find a weak wide effect", {
  set.seed(2)
  scores <- site_scores(random_gains(60, 1, 14) + 0.8 * (1:60 %in% 21:40))
  run <- function(threads) {
    withr::with_seed(1, test_sites(scores, "time", permutations = 199, threads = threads))
  }
  tests <- run(1)
  expect_identical(run(2), tests)
  expect_equal(min(tests$p_cluster, na.rm = TRUE), 1 / 200)
  expect_gt(sum(tests$p_cluster < 0.05, na.rm = TRUE), sum(tests$p_adjusted < 0.05))
  expect_output(print(tests), "14 subjects at 60 sites.*clusters? \\(2\\d to \\d+.*200 sign flips")
})

test_that("smooth noise seldom gives a finding", {
  set.seed(3)
  smallest <- replicate(150, {
    tests <- test_sites(site_scores(apply(random_gains(12, 2, 7), 2:3, cumsum)), "time")
    c(min(tests$p_adjusted), min(tests$p_cluster, 1, na.rm = TRUE))
  })
  expect_near(rowMeans(smallest < 0.05), 0.05, 0.04)
})

test_that("a site is tested in the subjects that have it", {
  set.seed(4)
  gains <- random_gains(4, 1, 6) + 2
  gains[2, 1, 1:2] <- gains[3, 1, 1:5] <- gains[4, 1, ] <- NA
  scores <- site_scores(gains)
  scores[[1]] <- scores[[1]][c(1, 4, 3), ]
  tests <- test_sites(scores, "time")
  tests <- tests[order(tests$site), ]
  expect_equal(tests$subjects, c(6, 4, 1, 0))
  expect_equal(tests$p_value[2], t.test(gains[2, 1, ], alternative = "greater")$p.value)
  expect_true(all(is.na(tests[3:4, c("p_value", "p_adjusted", "p_cluster", "subject_se")])))
  expect_equal(tests$cluster[1:2], c(1, 1))
})

test_that("models can be tested against one of them", {
  set.seed(5)
  gains <- random_gains(3, 2, 5)
  tests <- test_sites(site_scores(gains), versus = "a")
  expected <- test_sites(site_scores(gains[, 2, , drop = FALSE] - gains[, 1, , drop = FALSE]))
  expect_equal(tests$p_adjusted, c(NA, NA, NA, expected$p_adjusted))
  expect_true(all(is.na(tests$cluster)))
  expect_output(print(tests), "Better than a.*give neighbours")
})

test_that("scores that cannot be tested are refused", {
  scores <- site_scores(random_gains(3, 1, 3))
  expect_bad_argument(test_sites(scores[[1]]), "two or more")
  expect_bad_argument(test_sites(scores, versus = "z"), "versus")
  expect_output(print(test_sites(scores)), "So few subjects")
  scores[[2]]$metric <- "rsa_distance"
  expect_refused(test_sites(scores), "metric", "one metric")
})

test_that("the structure of noise is no finding, whatever the metric", {
  set.seed(6)
  stimuli <- rep(c(rep(1:4, 6), 5:8), 3)
  noise <- array(rnorm(84 * 10 * 120), c(84, 10, 120))
  kernels <- crossvalidated_kernel(noise, stimuli, rep(1:3, each = 28), sites = "time")
  models <- list(often = diag(rep(1:0, each = 4)), seldom = diag(rep(0:1, each = 4)))
  subjects <- function(metric) {
    scores <- compare_sites(models, kernels, metric)
    split(replace(scores, "site", scores$site %% 2), (scores$site - 1) %/% 2)
  }
  smallest <- function(scores) min(test_sites(scores, permutations = 199)$p_adjusted)
  expect_gt(smallest(subjects("contrast")), 0.05)
  aligned <- subjects("alignment_distance")
  expect_gt(smallest(aligned), 0.05)
  expect_lt(smallest(lapply(aligned, \(x) x[names(x) != "contrast"])), 0.05)
})

test_that("for the contrast larger is better, in any units", {
  set.seed(7)
  gains <- random_gains(6, 2, 6) + c(2, 2, 0)
  as_contrast <- \(x) transform(x, metric = "contrast", estimate = (1 - estimate) * 1e-26)
  for (versus in list(NULL, "a")) {
    expected <- test_sites(site_scores(gains), "time", versus)
    tests <- test_sites(lapply(site_scores(gains), as_contrast), "time", versus)
    expect_equal(tests[c("p_value", "p_cluster")], expected[c("p_value", "p_cluster")])
  }
})

test_that("scores in plain data frames are taken to hold today's alignment", {
  set.seed(9)
  scores <- lapply(1:3, function(subject) {
    data.frame(site = 1:2, model = "a", metric = "alignment_distance", estimate = runif(2))
  })
  expect_identical(metric_label("alignment_distance", test_sites(scores)), "Alignment distance")
})
