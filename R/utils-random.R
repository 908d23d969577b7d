# R's random numbers, for work that does not run in the order in which it draws them.

# Seeds for the core's own generator, which is how its draws follow set.seed().
draw_seeds <- function(count) as.double(sample.int(.Machine$integer.max, count, replace = TRUE))

# Runs `code` and puts the generator back where it was.
keeping_random_state <- function(code) {
  state <- globalenv()$.Random.seed %||% rlang::zap()
  on.exit(rlang::env_bind(globalenv(), .Random.seed = state))
  code
}
