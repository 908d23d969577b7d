body <- c("a,.1,.2", "b,.4,.1", "c,.4,.3")
clean <- rbind(c(0.1, 0.2), c(0.4, 0.1), c(0.4, 0.3))

test_that("numbers that could be names or data are an error until the user says which", {
  for (top in c("word,1,2", "word,2019,2024", "item,0.3,0.9")) {
    expect_file_error(text_features(c(top, body)), "first row.*`header`")
    expect_identical(unname(text_features(c(top, body), header = TRUE)), clean)
    expect_identical(nrow(text_features(c(top, body), header = FALSE)), 4L)
  }
  wide <- paste0(body, c(",.5,.3", ",.8,.2", ",.1,.6"))
  for (top in c("ms,-100,0,50,200", "Hz,0.5,1,2,4")) {
    expect_file_error(text_features(c(top, wide)), "first row.*`header`")
  }
  for (top in c(",u,u", "word,u,", "word,7,v")) {
    expect_identical(unname(text_features(c(top, body), header = TRUE, keep_all = TRUE)), clean)
  }
  rows <- paste0(c(139, 285, 72), substring(body, 2))
  for (lines in list(rows, c("photo,u,v", rows), c("dose,u,v", paste0(0:2, substring(body, 2))))) {
    expect_file_error(text_features(lines), "first column.*`row_names`")
    expect_identical(unname(text_features(lines, row_names = TRUE)), clean)
    expect_identical(ncol(text_features(lines, row_names = FALSE)), 3L)
  }
})

test_that("a square table's first row is data, even if it counts or its corner is lost", {
  line <- read_kernels(local_file(c("0,1,2", "1,0,1", "2,1,0"), ".csv"), distance = "euclidean")
  expect_equal(unname(line[[1]]), tcrossprod(-1:1))
  rest <- c("1.5,4,1", "2.5,1,5")
  expect_identical(dim(text_kernel(c(",1.5,2.5", rest))), c(3L, 3L))
  expect_file_error(text_kernel(c("oops,1.5,2.5", rest)), "\"oops\" on line 1")
  expect_file_error(text_kernel(c("0,7,3", "7,4.5,1", "3,1,5.5")), "could be names or data")
})

test_that("summaries are found by arithmetic, and `omit` or `keep_all` settles them", {
  tables <- list(
    list(c(",u,v", body, "Summe,.9,.6"), "line 5"),
    list(c(",u,v", "all,.9,.6", body), "line 2"),
    list(c(",u,v", body, "M,.3,.2", "SD,.173,.1"), c("line 5", "line 6")),
    list(c(",u,v,w", paste0(body, c(",.3", ",.5", ",.7"))), "column 4"),
    list(c(",u,v", body[1], "Animals,,", body[2:3]), "line 3"),
    list(c(",run,u,v", paste0(letters[1:3], c(",1", ",1", ",2"), substring(body, 2))), "column 2")
  )
  for (table in tables) {
    advice <- gsub("\\s+", " ", tryCatch(text_features(table[[1]]), error = conditionMessage))
    expect_match(advice, paste0("`omit = ", deparse(table[[2]]), "`"), fixed = TRUE)
    expect_identical(unname(text_features(table[[1]], omit = table[[2]])), clean)
    expect_gt(length(text_features(table[[1]], keep_all = TRUE)), length(clean))
  }
  expect_identical(nrow(text_features(c(",u,v", body, "Total,.2,.7"))), 4L)
})

numbers_as_lines <- function(values) apply(values, 1, paste, collapse = ",")

doubted_places <- function(...) {
  rlang::catch_cnd(text_features(...), "repcompare_error_file")$omit
}

test_that("subtotals and a lone row of medians are found, without a label where numbers are fine", {
  withr::local_seed(1)
  values <- matrix(round(rnorm(72), 3), 12)
  by_group <- function(summary) {
    groups <- split.data.frame(values, rep(1:3, c(3, 5, 4)))
    do.call(rbind, lapply(groups, function(rows) rbind(rows, round(summary(rows), 3))))
  }
  tables <- list(
    list(by_group(colSums), c(4, 10, 15)), list(by_group(colMeans), c(4, 10, 15)),
    list(rbind(values, apply(values, 2, median)), 13)
  )
  for (table in tables) {
    for (side in c("line", "column")) {
      turn <- if (side == "line") identity else t
      for (order in c(identity, rev)) {
        rows <- order(seq_len(nrow(table[[1]])))
        lines <- numbers_as_lines(turn(table[[1]][rows, ]))
        omit <- doubted_places(lines)
        expect_identical(omit, paste(side, which(rows %in% table[[2]])))
        expect_identical(unname(text_features(lines, omit = omit)), turn(values[order(1:12), ]))
      }
    }
  }
})

test_that("a pivot table loses its subtotals and its grand total, wherever they stand", {
  withr::local_seed(1)
  values <- matrix(round(rnorm(72), 3), 12)
  groups <- split.data.frame(values, rep(1:3, c(3, 5, 4)))
  for (summary in c(colSums, colMeans)) {
    parts <- lapply(groups, function(rows) rbind(round(summary(rows), 3), rows))
    pivot <- rbind(do.call(rbind, parts), round(summary(values), 3))
    for (order in c(identity, rev)) {
      lines <- order(numbers_as_lines(pivot))
      omit <- doubted_places(lines)
      omit <- c(omit, doubted_places(lines, omit = omit))
      expect_identical(unname(text_features(lines, omit = omit)), values[order(1:12), ])
    }
  }
})

test_that("medians are found at either end of a long table", {
  withr::local_seed(1)
  values <- matrix(round(rexp(12000 * 12), 3), 12000)
  lines <- numbers_as_lines(rbind(apply(values, 2, median), values))
  expect_identical(doubted_places(lines), "line 1")
  expect_identical(doubted_places(rev(lines)), "line 12001")
})

test_that("coarse numbers that fit a median or a subtotal are data, unless they are called one", {
  expect_file_error(text_features(c(",u,v", body, "Median,.4,.2")), "line 5")
  expect_identical(nrow(text_features(c(",u,v", body, "d,.4,.2"))), 4L)
  groups <- c(",u,v", "a,1,5", "b,2,2", "c,3,7", "d,4,1", "e,1,1")
  expect_identical(nrow(text_features(groups)), 5L)
  expect_file_error(text_features(sub("^c", "Zwischensumme", groups)), "line 4")
  slopes <- c(0.37, 1.91, 0.85, 2.43)
  for (values in list(1:9 %o% slopes, rep(c(0.7, 2.9, 1.3), each = 3) %o% slopes)) {
    read <- text_features(numbers_as_lines(values), header = FALSE)
    expect_equal(unname(read), values)
  }
})

test_that("zeros, repeats and a header such as \"roi_mean\" do not make data a summary", {
  withr::local_seed(1)
  expect_read <- function(values, top = NULL) {
    values <- round(values, 4)
    read <- text_features(c(top, numbers_as_lines(values)), header = !is.null(top))
    expect_equal(unname(read), values)
  }
  active <- pmax(matrix(rnorm(40 * 30), 40) - 0.7, 0)
  expect_read(rbind(active, 0))
  expect_read(cbind(active, 0))
  expect_read(rbind(active[1, ], 0, active))
  noise <- matrix(rnorm(40 * 100), 40)
  top <- paste0("roi", 1:100, "_mean", collapse = ",")
  expect_read(5 * noise + rnorm(100, 1000, 200)[col(noise)], top)
  expect_read((5 + noise) * replace(rep(1, 100), 60, 1e4)[col(noise)], top)
})

test_that("a massive feature or a baseline does not make the others look like their mean", {
  withr::local_seed(1)
  noise <- matrix(rnorm(20 * 300), 20)
  massive <- noise + 3000 * (col(noise) == 50)
  for (values in list(massive, 5 * noise + rnorm(300, 1000, 200)[col(noise)])) {
    values <- round(values, 3)
    expect_equal(unname(text_features(numbers_as_lines(values))), values)
    with_means <- cbind(values, round(rowMeans(values), 3))
    expect_file_error(text_features(numbers_as_lines(with_means)), "omit = .column 301")
  }
})

test_that("a title may have a number, and a stimulus of words is no note", {
  expect_identical(unname(quiet_features(c("Exported,2024,", "word,u,v", body))), clean)
  expect_file_error(text_features(c("word,u,v", body, "", "z,n.d.,n.d.")), "line 6")
  expect_file_error(text_features(c("word,u,v", "z,n.d.,lost", body)), "line 2")
})

test_that("a column of dressed numbers is not dropped as text", {
  wrapped <- c("tensor(0.%d)", "np.float64(-0.%d)", "array([0.%d])", "r = 0.%d")
  for (dress in c("%d%%", "(%d)", "$%d", "%d ms", "%d.5 seconds", "1.%d +- 0.2", wrapped)) {
    lines <- c(",u,v,w", paste0(body, ",", sprintf(dress, c(5L, 9L, 2L))))
    expect_file_error(text_features(lines), "line 2, column 4")
  }
  paths <- c("img1.%d.png", "face-0.%d.png", "0.%d/face.png", "https://licences.org/by/%d.0/")
  for (label in c("2024-02-0%d", "sub-0%d", "face blur 0.%d", paths)) {
    lines <- c(",u,v,w", paste0(body, ",", sprintf(label, c(5L, 9L, 2L))))
    expect_identical(unname(quiet_features(lines)), clean)
  }
})

chance <- function(p) runif(1) < p

# A table of `values` as someone might save it. Those with `harmless` decorations only must be read.
random_table <- function(values) {
  is_square <- isSymmetric(values)
  words <- c("cat", "big dog", "# of eggs", "run", "Mean", "NA", "a,b", "x;y", "caf\u00e9", "owl 2")
  names <- list(sample(words, nrow(values)), seq_len(nrow(values)) - 1, sample(999, nrow(values)))
  top <- list(paste0("u", seq_len(ncol(values))), seq_len(ncol(values)) - chance(0.5))
  kind <- sample(3, 1, prob = c(3, 1, 1))
  has_total <- chance(0.2)
  if (has_total) values <- with_summary(values)
  separator <- sample(c(",", ";", "\t", "|", " "), 1)
  cells <- array(sprintf("%.4f", values), dim(values))
  if (separator %in% c(";", "\t") && chance(0.5)) cells[] <- chartr(".", ",", cells)
  header <- if (chance(0.7)) if (is_square) names[[kind]] else top[[1 + (kind > 1)]]
  if (!is.null(header)) cells <- rbind(c(header, "Gesamt")[seq_len(ncol(cells))], cells)
  if (chance(0.7)) {
    corner <- if (!is.null(header)) sample(c("", "stimulus", "Wort"), 1)
    cells <- cbind(c(corner, names[[kind]], "Gesamt")[seq_len(nrow(cells))], cells)
  }
  list(lines = decorated_lines(cells, separator), harmless = all(kind == 1, !has_total))
}

with_summary <- function(values, summary = sample(c(sum, mean), 1)[[1]]) {
  is_below <- chance(0.5)
  (if (is_below) rbind else cbind)(values, apply(values, 1 + is_below, summary))
}

decorated_lines <- function(cells, separator) {
  if (chance(0.3)) cells[] <- toupper(cells)
  is_quoted <- grepl("[ ,;]", cells) & !is_number_cell(cells) | cells == "" | chance(0.2)
  cells[is_quoted] <- paste0("\"", cells[is_quoted], "\"")
  lines <- apply(cells, 1, paste, collapse = separator)
  padding <- if (all(separator != " ", chance(0.5))) strrep(separator, ncol(cells) - 1)
  if (chance(0.3)) lines <- append(lines, paste0("", padding), sample(length(lines), 1))
  if (chance(0.4)) lines <- c(paste0("\"Study 2, 2024\"", padding), if (chance(0.5)) "", lines)
  if (chance(0.3)) lines <- c(lines, "", paste0("\"Source: lab 7\"", padding))
  if (all(separator != " ", chance(0.2))) lines <- paste0(lines, separator)
  paste0(lines, if (chance(0.3)) "\r")
}

test_that("a decorated table reads as the clean one, or stops", {
  withr::local_seed(1)
  for (trial in seq_len(as.numeric(Sys.getenv("REPCOMPARE_STRESS_CASES", 80)))) {
    values <- matrix(rnorm(90), 9)[seq_len(sample(3:9, 1)), seq_len(sample(2:10, 1))]
    is_kernel <- trial %% 3 == 0
    values <- round(if (is_kernel) tcrossprod(values) else values, 4)
    table <- random_table(values)
    read <- if (is_kernel) text_kernel else text_features
    outcome <- tryCatch(suppressMessages(read(table$lines)), repcompare_error = function(error) {
      if (table$harmless) conditionMessage(error) else values
    })
    expect_equal(unname(outcome), values, info = paste(table$lines, collapse = "\n"))
  }
})
