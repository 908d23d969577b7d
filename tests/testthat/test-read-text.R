small <- matrix(c(1.5, 4, 2, 5.5, 3, 6), 2)

test_that("every layout that pandas and NumPy write gives the same numbers", {
  for (kind in c("kernel", "features")) {
    read <- if (kind == "kernel") read_kernels else read_features
    paths <- list.files(read_fixture(), paste0("^", kind, "-"), full.names = TRUE)
    expect_length(paths, 13)
    for (path in paths) {
      values <- suppressMessages(read(path))[[1]]
      expect_equal(unname(values), saved[[kind]], tolerance = 1e-15, label = path)
      if (grepl("named|kernel-columns", path)) expect_identical(rownames(values), saved$stimuli)
    }
  }
  for (name in c("condensed-series.csv", "condensed-numpy.txt")) {
    expect_equal(unname(read_rdms(read_fixture(name))[[1]]), saved$centred, ignore_attr = TRUE)
  }
})

test_that("every layout that R writes gives the same numbers", {
  path <- withr::local_tempfile(fileext = ".txt.gz")
  for (names in list(NULL, c("a b", "c\"d", "e's", "NA", "#5"), c(9, 25, 30, 34, 36))) {
    kernel <- structure(saved$kernel, dimnames = list(names, names))
    for (write in c(write.csv, write.csv2, write.table)) {
      for (row_names in c(TRUE, FALSE)) {
        write(kernel, gzfile(path), row.names = row_names)
        values <- read_kernels(path)[[1]]
        expect_identical(unname(values), saved$kernel)
        if (!is.null(names)) expect_identical(rownames(values), as.character(names))
      }
    }
  }
})

test_that("titles, notes, empty margins and padding are left out", {
  table <- c(",a,b,c", "x,1.5,2,3", "y,4,5.5,6")
  expected <- structure(small, dimnames = list(c("x", "y"), c("a", "b", "c")))
  variants <- list(
    c("Results of 2024", "Subject,3", "", table),
    c("Results,,,", ",,,", table, ",,,", "Source: lab 2,,,"),
    c("sep=;", chartr(",.", ";,", table)),
    paste0(",", table, ",,\r"),
    c("```csv", table[1], ",-,-,-", table[2:3], "```"),
    gsub(",", " , ", table),
    c(table[1:2], ",,,", "", table[3], "# 2 rows")
  )
  for (lines in variants) expect_identical(quiet_features(lines), expected)
  expect_message(values <- text_features(c("Run 2", " 1.5  2   3", " 4    5.5 6")), "line 1")
  expect_identical(unname(values), small)
  expect_message(values <- text_kernel(c("Layer one, v2", "1,0,0", "0,1,0", "0,0,1")), "line 1")
  expect_identical(unname(values), diag(3))
  expect_identical(colnames(text_features(c("# a b c", "1.5 2 3", "4 5.5 6"))), c("a", "b", "c"))
})

test_that("numbers are read with either decimal mark and with thousands separators", {
  expected <- rbind(c(1234.5, -2e-3), c(1, 1234))
  expect_identical(unname(text_features(c("1.234,5;-2,0E-3", "TRUE;1.234"))), expected)
  expect_identical(unname(text_features(c("\"1,234.5\",\u22120.002", "1,\"1,234\""))), expected)
  expect_file_error(text_features(c("1,234;5", "6;7,500")), "\"1,234\".*`decimal`")
  expect_identical(text_features(c("1,234;5", "6;7,500"), decimal = ",")[1, 1], 1.234)
  expect_identical(text_features(c("1,234;5", "6;7,500"), decimal = ".")[1, 1], 1234)
  expect_file_error(text_features(c("1,5;2,5", "3.5;4")), "\"3.5\" on line 2.*decimal mark")
})

test_that("missing values keep their places", {
  values <- text_features(c("NA,NaN,NA", ",1.5,2", "3.5,Inf,"))
  expect_identical(unname(values), rbind(NA, c(NA, 1.5, 2), c(3.5, Inf, NA)) + 0)
  triangle <- text_features(c(",a,b,c", "a,0,,", "b,1,0,", "c,2,1,0"))
  expect_identical(unname(triangle), rbind(c(0, NA, NA), c(1, 0, NA), c(2, 1, 0)))
})

test_that("ragged and damaged tables are errors that give the line", {
  expect_file_error(text_features(c("1,7,3", "4,5", "6,7,8")), "line 2 has 2 cells")
  expect_file_error(text_features(c("1,2", "3,4,5", "6,7,8")), "line 1 has 2 cells")
  expect_file_error(text_features(c("a,1,2", "b,3,4", "c")), "line 3 has 1 cell")
  expect_file_error(text_features(c("1.5,x,3", "4,5,6")), "\"x\" on line 1, column 2")
  expect_file_error(text_features(c("2.5,x", "4,5", "6,7")), "\"x\" on line 1, column 2")
  expect_file_error(text_features(c("1.5,2", "oops,4", "5.5,6")), "\"oops\" on line 2")
  expect_file_error(text_features(c("1,7", "3,#DIV/0!")), "#DIV/0!")
  expect_file_error(text_features(c("\"a,1,2", "b,3,4")), "Line 1 opens a quotation")
  expect_file_error(text_features(c("a,b", "c,d")), "no table of numbers")
  expect_file_error(text_features(c(charToRaw("1,2\n3,4"), raw(3), charToRaw("5\n"))), "damaged")
  expect_file_error(text_features(c(as.raw(0xe9), charToRaw(",1,2\n"))), "not UTF-8")
})

test_that("a kernel's columns are put in the order of its rows", {
  expected <- matrix(c(2, 1, 1, 3), 2, dimnames = list(c("a b", "c"), c("a b", "c")))
  expect_identical(text_kernel(c(",c,a b", "a b,1,2", "c,3,1")), expected)
  expect_identical(text_kernel(c(",a.b,c", "a b,2,1", "c,1,3")), expected)
  expect_identical(text_kernel(c(",a b,c", "0,2,1", "1,1,3")), expected)
  expect_file_error(text_kernel(c("c,a b", "1,2", "3,1")), "not symmetric")
  mixed <- c(",7,dog", "7,2,1", "dog,1,3")
  expect_identical(rownames(text_kernel(mixed, header = TRUE)), c("7", "dog"))
})

test_that("names are found beside numeric headers and units, and in any one column", {
  rows <- c("x,1.5,2,3", "y,4,5.5,6")
  expected <- structure(small, dimnames = list(c("x", "y"), c("0.1", "0.2", "0.3")))
  expect_identical(text_features(c(",0.1,0.2,0.3", rows)), expected)
  expect_identical(text_features(c("Stimulus,0.1,0.2,0.3", rows)), expected)
  colnames(expected) <- c("a", "b", "c")
  expect_identical(quiet_features(c(",a,b,c", ",Hz,Hz,Hz", rows)), expected)
  expect_identical(text_features(c("a,b,c,word", "1.5,2,3,x", "4,5.5,6,y")), expected)
  expect_identical(quiet_features(c("kind,name,a,b,c", paste0("toy,", rows))), expected)
  expect_identical(quiet_features(c(",name,a,b,c", paste0(0:1, ",", rows))), expected)
})

test_that("a large table is read like a small one, whatever lies in its middle", {
  withr::local_seed(1)
  names <- sample(1000, 50)
  kernel <- tcrossprod(matrix(sample(-99:99, 100) / 8, 50, dimnames = list(names, NULL)))
  for (write in c(write.csv, write.csv2, write.table)) {
    for (row_names in c(TRUE, FALSE)) {
      expect_identical(text_kernel(capture.output(write(kernel, row.names = row_names))), kernel)
    }
  }
  wide <- matrix(1:600 / 7, 2, dimnames = list(c("x", "y"), paste0("image", 1:300)))
  expect_equal(text_features(capture.output(write.csv(wide))), wide)
  with_middle <- function(line) text_features(replace(rep("0.5\t1.25\t3", 50), 25, line))
  expect_identical(with_middle("1,234.5\t1,234.5\tNA")[25, ], c(1234.5, 1234.5, NA))
  expect_identical(with_middle("1,234.5\t7\t8")[25, ], c(1234.5, 7, 8))
  expect_file_error(with_middle("1\t2"), "line 25 has 2 cells")
  expect_file_error(with_middle("1\t2\t3\t4"), "line 25 has 4 cells")
  for (word in c("#DIV/0!", "2024-01-02", "1,5", "x")) {
    expect_file_error(with_middle(paste0("1\t2\t", word)), "line 25, column 3")
    expect_file_error(with_middle(paste0(word, "\t2\t3")), "line 25, column 1")
  }
})

test_that("the rows after a long file's first lines are checked as those are", {
  names <- paste0("x", 1:60)
  values <- matrix(1:12000 / 8, 60, dimnames = list(names, paste0("v", 1:200)))
  lines <- c("Title", capture.output(write.csv(values)))
  variants <- list(
    lines, paste0(lines, "\r"), paste0(lines, "\r\r"), c(lines, "", "A note"),
    append(lines, strrep(",", 200), 30),
    append(lines, "# A comment", 30), charToRaw(paste(lines, collapse = "\n"))
  )
  for (variant in variants) expect_identical(quiet_features(variant), values)
  expect_file_error(quiet_features(c(lines, sub("[^,]*$", "#VALUE!", lines[9]))), "line 63")
  for (at in c(10, 40, 62)) {
    expect_file_error(text_features(append(lines, "y,1", at)), paste("line", at + 1, "has 2 cells"))
  }
  expect_file_error(text_features(c(charToRaw(paste(lines, collapse = "\n")), raw(9))), "damaged")
  expect_identical(quiet_features(append(lines, "", 30)), values)
  expect_identical(suppressWarnings(quiet_features(append(lines, "", 30))), values)
  expect_silent(data.table::fread(text = "a\n1"))
  sums <- paste(c("Sum", colSums(values)), collapse = ",")
  expect_file_error(quiet_features(c(lines, sums)), "line 63 [(]Sum")
})

test_that("marks within names and numbers are not taken for the separator", {
  expected <- matrix(c(40.59, 7.5), dimnames = list(c("item 7", "item 3"), NULL))
  for (form in c("item 7\t40.59|item 3\t7.5", "item 7;a;40,59|item 3;a;7,5")) {
    expect_identical(quiet_features(strsplit(form, "|", fixed = TRUE)[[1]]), expected)
  }
  expect_identical(c(text_features(c("3.772, 2", "1.125, 4"))), c(3.772, 1.125, 2, 4))
})

test_that("compressed text that was cut short is refused", {
  withr::local_seed(1)
  values <- sample(1e6, 4e4) / 8
  for (extension in c("gz", "bz2", "xz")) {
    path <- withr::local_tempfile(fileext = paste0(".txt.", extension))
    open <- switch(extension, gz = gzfile, bz2 = bzfile, xz = xzfile)
    connection <- open(path, "w", compression = 1)
    writeLines(sprintf("%.3f", values), connection)
    close(connection)
    expect_identical(c(read_features(path)[[1]]), values)
    cut <- local_file(head(file_bytes(path), -2000), paste0(".txt.", extension))
    expect_file_error(read_features(cut), "truncated|damaged")
  }
  expect_identical(c(read_features(local_file("1.5,2", ".csv.gz"))[[1]]), c(1.5, 2))
})

test_that("a first row of error cells is an error", {
  for (row in c("w,None,None", "w,#VALUE!,#DIV/0!", "w,,#REF!")) {
    expect_file_error(text_features(c("name,a,b", row, "x,1.5,2", "y,4,5.5")), "line 2")
  }
  expect_file_error(text_features(c("#NUM!,#NUM!", "1.5,2", "4,5.5")), "line 1")
  expect_file_error(text_features(c("a,b", "1.5,#NUM!", "4,#NUM!")), "line 2, column 2")
})

test_that("other encodings and line ends are read", {
  text <- "K\u00e4se;1,5;2\r\n\u00d6l;4;5,5\r\n"
  expected <- matrix(c(1.5, 4, 2, 5.5), 2, dimnames = list(c("K\u00e4se", "\u00d6l"), NULL))
  for (encoding in c("CP1252", "UTF-16")) {
    bytes <- iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
    expect_file_error(text_features(bytes), "`encoding`")
    expect_identical(text_features(bytes, encoding = encoding), expected)
  }
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(text_features(charToRaw(gsub("\n", "", text))), expected)
})

test_that("triangles and staircases are whole RDMs", {
  rdm <- as.matrix(dist(saved$features))^2
  for (keep in list(`>`, `>=`, `<`, `<=`, `!=`)) {
    kept <- keep(row(rdm), col(rdm))
    blanked <- ifelse(kept, rdm, "")
    named <- c(",a,b,c,d,e", apply(cbind(letters[1:5], blanked), 1, paste, collapse = ","))
    tables <- list(apply(blanked, 1, paste, collapse = ","), named)
    if (sum(kept) < 20) {
      stairs <- vapply(1:5, function(i) paste(rdm[i, kept[i, ]], collapse = " "), "")
      tables <- c(tables, list(stairs), list(paste(letters[1:5], stairs)))
    }
    for (lines in tables) {
      kernel <- suppressMessages(read_rdms(local_file(lines, ".txt")))[[1]]
      expect_equal(unname(kernel), saved$centred, label = toString(lines))
      if (startsWith(lines[3], "b") || startsWith(lines[3], "c")) {
        expect_identical(rownames(kernel), letters[1:5])
      }
    }
  }
})

test_that("a padded title with a number in it is not a row of the table", {
  table <- c(",0,1,2", "0,2.5,1,0", "1,1,3.5,1", "2,0,1,4.5")
  for (title in list("Subject,3,,", c("Layer 3, 2024,,", ""))) {
    expect_identical(suppressMessages(text_kernel(c(title, table))), text_kernel(table))
  }
})

test_that("one column with decimal commas is not split", {
  lines <- c("size", "0,5", "1,25", "2,75")
  expect_identical(c(text_features(lines, decimal = ",")), c(0.5, 1.25, 2.75))
  expect_file_error(text_features(lines), "\"0,5\".*separate columns.*`decimal`")
  expect_identical(dim(text_features(c("a,b", lines[-1]), row_names = FALSE)), 3:2)
  expect_identical(unname(text_features(c("1,5 2 3", "4 5,5 6,0"))), small)
})

test_that("names may start with # or span lines, but may not swallow rows", {
  names <- c("# of items", "a\nb", "c")
  lines <- c(",u,v", paste0("\"", names, "\",", c("0.1,0.7", "0.4,0.2", "0.9,0.3")))
  expect_identical(rownames(text_features(lines)), names)
  expect_file_error(text_features(c(lines, "d,x,1")), "line 6")
  expect_file_error(text_features(c("5\" nail,1,7", "pin,2,2", "7\" nail,3,4")), "Line 1 opens")
})
