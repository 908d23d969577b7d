# Installs the missing R packages among those that DESCRIPTION requires and those named as
# arguments. With --suggests it also tries for the suggested ones, but can do without them.

say <- function(...) message("==> ", ...)

# A data frame of names and least versions.
dependencies <- function(description, fields = c("Depends", "Imports", "LinkingTo")) {
  entries <- trimws(unlist(strsplit(na.omit(c(read.dcf(description, fields))), ",")))
  wanted <- requirements(entries)
  wanted[wanted$name != "R", ]
}

requirements <- function(entries) {
  data.frame(
    name = sub("[[:space:](].*", "", entries),
    version = ifelse(grepl(">=", entries), gsub(".*>=|[[:space:])]", "", entries), "0.0")
  )
}

missing_from <- function(wanted) {
  present <- function(name, version) {
    nzchar(system.file(package = name)) && packageVersion(name) >= version
  }
  unique(wanted$name[!as.logical(Map(present, wanted$name, wanted$version))])
}

# Each source is asked for what the ones before it did not have. Binaries made for this R go first.
install <- function(wanted) {
  sources <- if (R.home() == "/usr/lib/R") {
    c(from_debian, from_cran, from_conda_forge)
  } else if (dir.exists(file.path(conda_prefix(), "conda-meta"))) {
    c(from_own_conda, from_cran)
  } else {
    c(from_cran, from_conda_forge)
  }
  for (install_from in sources) {
    missing <- missing_from(wanted)
    if (length(missing) > 0) install_from(missing)
  }
}

from_debian <- function(packages) {
  system2("tools/lib/debian-install", c("--if-available", paste0("r-cran-", tolower(packages))))
}

from_cran <- function(packages) {
  repos <- getOption("repos")
  repos[repos == "@CRAN@"] <- "https://cloud.r-project.org"
  available <- suppressWarnings(available.packages(repos = repos))
  packages <- intersect(packages, rownames(available))
  if (length(packages) > 0) {
    say("Installing from CRAN: ", toString(packages))
    install.packages(packages, repos = repos, available = available, quiet = TRUE)
  }
}

conda_prefix <- function() dirname(dirname(R.home()))

conda <- function(action, prefix, specifications) {
  program <- Find(nzchar, Sys.which(c("micromamba", "mamba", "conda")))
  options <- c("--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix")
  !is.null(program) && system2(program, shQuote(c(action, options, prefix, specifications))) == 0
}

from_own_conda <- function(packages) {
  say("Installing from conda-forge: ", toString(packages))
  same_r <- paste0("r-base=", getRversion())
  conda("install", conda_prefix(), c(same_r, paste0("r-", tolower(packages))))
}

# A package without compiled code also works in another R than the one it was built for.
from_conda_forge <- function(packages) {
  for (package in packages) {
    prefix <- tempfile()
    build <- paste0("r-", tolower(package))
    folder <- file.path(prefix, "lib", "R", "library", package)
    if (conda("create", prefix, c("--no-deps", build)) && !dir.exists(file.path(folder, "libs"))) {
      say("Installing from conda-forge: ", package)
      needed <- dependencies(file.path(folder, "DESCRIPTION"))
      install(needed)
      if (length(missing_from(needed)) == 0) file.copy(folder, .libPaths()[1], recursive = TRUE)
    }
  }
}

# As install.packages() offers to do when it can ask.
if (file.access(.libPaths()[1], mode = 2) != 0) {
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
  dir.create(personal, showWarnings = FALSE, recursive = TRUE)
  .libPaths(c(personal, .libPaths()))
}

arguments <- commandArgs(trailingOnly = TRUE)
required <- rbind(dependencies("DESCRIPTION"), requirements(setdiff(arguments, "--suggests")))
suggested <- if ("--suggests" %in% arguments) dependencies("DESCRIPTION", "Suggests")
wanted <- rbind(required, suggested)
install(wanted)

if (length(missing_from(required)) > 0) {
  stop("could not install the R packages ", toString(missing_from(required)), call. = FALSE)
}
if (length(missing_from(wanted)) > 0) {
  say("Going on without the suggested packages ", toString(missing_from(wanted)))
}
