# Prints the seconds and the log-likelihood of one whole analysis. Reading and loading are not timed.
# Arguments: the file; then its factors, covariates and random terms, each joined by ";".
suppressMessages({library(ordinal); library(emmeans)})
given <- commandArgs(trailingOnly = TRUE)
model <- setNames(strsplit(given[-1], ";"), c("factors", "covariates", "random"))
d <- read.csv(given[1])
for (name in setdiff(names(d), model$covariates)) d[[name]] <- factor(d[[name]], ordered = name == "rating")
fit <- function(labels, ...) {
  do.call("clmm", list(reformulate(c("1", labels, sprintf("(%s)", model$random)), "rating"), data = d, ...))
}
labels <- c(attr(terms(reformulate(paste(model$factors, collapse = "*"))), "term.labels"), model$covariates)
parts <- strsplit(labels, ":")
# Each smaller model that the Type II tests need, once.
without <- lapply(parts, function(term) !vapply(parts, function(part) all(term %in% part), TRUE))
smaller <- Filter(Negate(all), unique(c(without, Map(replace, without, seq_along(parts), TRUE))))
seconds <- system.time({
  full <- fit(labels)
  for (kept in smaller) fit(labels[kept], Hess = FALSE)
  grid <- emmeans(full, model$factors)
  summary(grid)
  summary(pairs(grid))
})[["elapsed"]]
cat(seconds, format(full$logLik, digits = 12))
