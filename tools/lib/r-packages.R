# Installs the missing R packages among those that DESCRIPTION requires and those named as
# arguments. With --suggests it also tries for the suggested ones, but can do without them.

say <- function(...) message("==> ", ...)

dependencies <- function(fields) {
  entries <- trimws(unlist(strsplit(na.omit(c(read.dcf("DESCRIPTION", fields))), ",")))
  entries[!startsWith(entries, "R (")]
}

# The names of those entries, such as "rlang (>= 1.0.0)", that no installed package meets.
missing_from <- function(entries) {
  names <- sub("[[:space:](].*", "", entries)
  least <- ifelse(grepl(">=", entries), gsub(".*>=|[[:space:])]", "", entries), "0.0")
  met <- function(name, least) nzchar(system.file(package = name)) && packageVersion(name) >= least
  unique(names[!as.logical(Map(met, names, least))])
}

from_debian <- function(packages) {
  system2("tools/lib/debian-install", c("--if-available", paste0("r-cran-", tolower(packages))))
}

from_cran <- function(packages) {
  say("Installing from CRAN: ", toString(packages))
  repos <- getOption("repos")
  repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
  install.packages(packages, repos = repos, quiet = TRUE, Ncpus = 2)
}

# As install.packages() offers to do when it can ask.
if (file.access(.libPaths()[1], mode = 2) != 0) {
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
  dir.create(personal, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(personal, .libPaths()))
}

arguments <- commandArgs(trailingOnly = TRUE)
required <- c(dependencies(c("Depends", "Imports", "LinkingTo")), setdiff(arguments, "--suggests"))
wanted <- c(required, if ("--suggests" %in% arguments) dependencies("Suggests"))

# Debian's packages need no compiling, but fit only Debian's R.
for (install in c(if (R.home() == "/usr/lib/R") from_debian, from_cran)) {
  if (length(missing_from(wanted)) > 0) install(missing_from(wanted))
}

if (length(missing_from(required)) > 0) {
  stop("could not install the R packages ", toString(missing_from(required)), call. = FALSE)
}
if (length(missing_from(wanted)) > 0) {
  say("Going on without the suggested packages ", toString(missing_from(wanted)))
}
