# Fit the linear mixed model by REML, with Satterthwaite's degrees of freedom.
suppressPackageStartupMessages(library(lmerTest))
emm_options(lmer.df = "satterthwaite", lmerTest.limit = Inf, msg.interaction = FALSE)
quietly <- function(x) suppressMessages(suppressWarnings(x))
testable <- vapply(terms, function(term) all(varies[term]), TRUE)
numbers <- numbered("v", covariates)
slope_labels <- function(numbers) c(numbers, sprintf("%s:%s", short[slope_factors], numbers[slope_covariates]))
# `baseline` is the row of `grid` that the coefficients are measured from.
for (i in which(varies)) contrasts(d[[short[i]]]) <- contr.treatment(factor_levels[[factors[i]]], match(grid[baseline, i], factor_levels[[factors[i]]]))
# A term whose variance was estimated as zero changes no estimate, so it is left out.
is_mixed <- any(as.logical(nonzero))
control <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9, maxfun = 1e5), check.nobs.vs.nRE = "ignore")
model <- function(numbers) {
  formula <- reformulate(c(vapply(terms[testable], label, ""), slope_labels(numbers), sprintf("(%s)", random[as.logical(nonzero)])), "rating")
  quietly(if (is_mixed) do.call(lmer, list(formula, d, control = control)) else lm(formula, d))
}
fit <- model(numbers)

# The total SD is that of one answer: the residual and every random effect, averaged over the ratings.
variances <- lapply(random, function(term) matrix(0, ncol(values_of(term, d)), ncol(values_of(term, d))))
for (i in which(as.logical(nonzero))) {
  is_this_term <- names(fit@cnms) == sub(".*[|] ", "", random[i]) & vapply(fit@cnms, identical, TRUE, colnames(values_of(random[i], d)))
  variances[[i]] <- VarCorr(fit)[[which(is_this_term)]][, , drop = FALSE]
}
total_sd <- sqrt(sigma(fit)^2 + sum(unlist(Map(function(term, v) {
  mean(rowSums((values_of(term, d) %*% v) * values_of(term, d)))
}, random, variances))))
