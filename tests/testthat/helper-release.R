release_fixture <- function(..., release = 1) {
  testthat::test_path("fixtures", paste0("release-", release), ...)
}

stored_results <- function(release) {
  files <- list.files(release_fixture(release = release), "[.]rds$", full.names = TRUE)
  lapply(setNames(files, sub("[.]rds$", "", basename(files))), readRDS)
}

release_features <- function() {
  layer <- function(k) {
    values <- sin(outer(1:12, 1:4)) + cos(outer((1:12)^2, k + 1:4)) * k / 4
    `rownames<-`(values, c(letters[1:11], "caf\u00e9"))
  }
  lapply(c("net/early" = 1, "net/late" = 2, other = 3), layer)
}
