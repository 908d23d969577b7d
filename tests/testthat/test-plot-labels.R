test_that("labels cover no point and no other label, and stay in the panel", {
  set.seed(1)
  points <- complex(real = rnorm(40, 150, 50), imaginary = rnorm(40, 100, 35))
  sizes <- complex(real = runif(40, 10, 35), imaginary = 7)
  centres <- place_labels(points, sizes, c(300, 200), complex())
  expect_gt(mean(!is.na(centres)), 0.9)
  low <- na.omit(centres - sizes / 2)
  high <- na.omit(centres + sizes / 2)
  meets <- function(from, to) {
    outer(Re(low), Re(to), "<") & outer(Re(high), Re(from), ">") &
      outer(Im(low), Im(to), "<") & outer(Im(high), Im(from), ">")
  }
  expect_equal(meets(low, high) + 0, diag(length(low)))
  expect_false(any(meets(points, points)))
  expect_true(all(Re(low) > 0 & Im(low) > 0 & Re(high) < 300 & Im(high) < 200))
})

test_that("a label keeps off paths, and later ones give way where there is no room", {
  beside <- place_labels(50 + 50i, 20 + 7i, c(100, 100), 50:100 + 50i)
  expect_true(Re(beside) < 40 || abs(Im(beside) - 50) > 3.5)
  crowded <- place_labels(rep(5 + 5i, 3), rep(20 + 7i, 3), c(35, 10), complex())
  expect_identical(is.na(crowded), c(FALSE, TRUE, TRUE))
})

test_that("a map draws its labels at any size", {
  map <- plot_map(compare_kernels(plot_kernels(), metrics = "cka_angle"))
  drawn <- function(inches) {
    withr::local_pdf(NULL, width = inches, height = inches)
    print(map)
    grid::grid.force()
    grid::grid.get("labels")$children
  }
  expect_setequal(drawn(6)[[2]]$label, c("b", "a", "input", "z", "y"))
  expect_length(drawn(1.5), 0)
})
