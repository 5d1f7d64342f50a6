# Fit the cumulative link mixed model, with one mean for each cell of the factors.
library(ordinal)
d$rating <- d$rating - lowest + 1

# Each slope has a column x1..., which is a standardised covariate. Where a slope differs by a factor,
# each later level has one more, which is zero at the other levels.
slope_table <- do.call(rbind, c(list(expand.grid(covariate = seq_along(covariates), factor = 0, level = 0)), Map(function(v, f) {
  expand.grid(covariate = v, factor = f, level = seq_along(factor_levels[[factors[f]]])[-1])
}, slope_covariates, slope_factors)))
sloped <- numbered("x", slope_table$covariate)
multiplied <- Map(function(v, f) c(short[f], scaled[v]), slope_table$covariate, slope_table$factor)
applies_to <- function(k, data) with(slope_table[k, ], if (factor) data[[short[factor]]] == factor_levels[[factors[factor]]][level] else TRUE)
with_slopes <- function(data) {
  for (k in seq_along(sloped)) data[[sloped[k]]] <- data[[scaled[slope_table$covariate[k]]]] * applies_to(k, data)
  data
}
d <- with_slopes(d)
# The slopes that make up the term of these columns, and those of the other terms that contain it.
slopes_in <- function(columns) which(vapply(multiplied, setequal, TRUE, columns))
slopes_around <- function(columns) setdiff(which(vapply(multiplied, function(own) all(columns %in% own), TRUE)), slopes_in(columns))

# For a random term: each row's group, and its position in a fit, as clmm reorders terms.
group_of <- function(term, data) as.integer(interaction(data[strsplit(sub(".*[|] ", "", term), ":")[[1]]], drop = TRUE))
places_of <- function(fit, random, data) vapply(random, function(term) match(TRUE, vapply(seq_along(fit$ST), function(i) {
  names(fit$gfList)[attr(fit$gfList, "assign")[i]] == sub(".*[|] ", "", term) &&
    identical(rownames(fit$ST[[i]]), colnames(values_of(term, data)))
}, TRUE)), 0L)
by_group <- function(values, group) {
  Matrix::sparseMatrix(c(row(values)), c((group - 1) * ncol(values) + col(values)), x = c(values))
}
# Convert between the random terms' Cholesky factors and one vector of their entries.
spreads_in <- function(roots) unlist(lapply(roots, function(root) c(diag(root), root[lower.tri(root)])))
roots_from <- function(spreads, roots) Map(function(root, entries) {
  diag(root) <- head(entries, nrow(root))
  root[lower.tri(root)] <- entries[-seq_len(nrow(root))]
  root
}, roots, split(spreads, rep(seq_along(roots), vapply(roots, function(root) sum(seq_len(nrow(root))), 0))))

# With `nodes` above 1, participants' intercepts are integrated by adaptive Gauss-Hermite quadrature.
model <- function(labels, data, random, ...) {
  data$rating <- ordered(data$rating)
  formula <- reformulate(c("1", labels, sprintf("(%s)", random)), "rating")
  mixing <- if (length(random)) list(control = clmm.control(gradTol = 1e-6, iter.max = 1000, eval.max = 2000), ...)
  if (identical(random, "1 | participant")) mixing[c("control", "nAGQ")] <- list(clmm.control(gradTol = 1e-6), nodes)
  quietly <- function(x) suppressMessages(suppressWarnings(x))
  fit <- quietly(do.call(if (length(random)) "clmm" else "clm", c(list(formula, data = data), mixing)))
  is_beyond_clmm <- nodes > 1 && length(random) > 1 && "1 | participant" %in% random
  if (is_beyond_clmm) by_quadrature(fit, labels, data, random, ...) else fit
}

# `finite` lists the rows of `grid` that are neither empty nor all at one end of the scale. Any
# other cell has no finite mean and adds nothing to the likelihood, so the fit leaves it out.
others <- setdiff(finite, baseline)
used <- transform(d[d$cell %in% finite, ], cell = factor(cell, c(baseline, others)))
fit <- model(c("cell", sloped), used, random[nonzero])
cuts <- length(fit$alpha)
values <- c(fit$alpha, fit$beta)
roots <- fit$ST  # There is a Cholesky factor for each random term.
spreads <- spreads_in(roots)
place <- places_of(fit, random, d)
in_logs <- isTRUE(grepl("^1 [|]", random[nonzero]))  # clmm's Hessian uses the log of a lone intercept's SD.

# In a small study whose people differ this much, clmm's numerical Hessian can be far out. This is its
# likelihood again, with each person's intercept solved in full.
if (identical(random[nonzero], "1 | participant") && nodes == 1 && spreads > 1.5 &&
    length(values) <= 40 && nrow(used) <= 2000) {
  level <- as.integer(factor(used$rating))
  person <- as.integer(factor(used$participant))
  x <- model.matrix(reformulate(c("cell", sloped)), used)[, -1, drop = FALSE]
  minus_log_likelihood <- function(p, sd = p[length(p)], u = numeric(max(person))) {
    for (step in 1:200) {
      eta <- drop(x %*% p[cuts + seq_len(ncol(x))]) + sd * u[person]
      a <- c(p[seq_len(cuts)], Inf)[level] - eta
      b <- c(-Inf, p[seq_len(cuts)])[level] - eta
      curvature <- 1 + sd^2 * rowsum(dlogis(a) + dlogis(b), person)
      move <- (sd * rowsum(plogis(a) + plogis(b) - 1, person) - u) / curvature
      if (max(abs(move)) < 1e-10) break
      u <- u + move / (1 + abs(sd * move))
    }
    sum(u^2 + log(curvature)) / 2 - sum(log(pmax(plogis(a) - plogis(b), 1e-300)))
  }
  optimum <- nlminb(c(values, spreads), minus_log_likelihood)
  fit[c("logLik", "Hessian")] <- list(-optimum$objective, optimHess(optimum$par, minus_log_likelihood))
  values[] <- head(optimum$par, -1)
  roots[[1]][] <- spreads <- tail(optimum$par, 1)
  in_logs <- FALSE
}
spectrum <- eigen(fit$Hessian, symmetric = TRUE)
inverse <- with(spectrum, vectors %*% (t(vectors) / pmax(abs(values), 1e-9)))
# clmm leaves a variance at its bound out of the Hessian.
free <- if (nrow(inverse) == length(c(values, spreads))) seq_along(spreads) else
  which(numbered("ST", spreads) %in% rownames(fit$Hessian))
covariance <- inverse[seq_along(values), seq_along(values)]

# A row for each cell, which picks its mean out of `values`.
weights <- cbind(matrix(0, nrow(grid), cuts), diag(nrow(grid))[, others, drop = FALSE],
                 matrix(0, nrow(grid), length(sloped)))
slopes <- length(values) - length(sloped) + seq_along(sloped)
all_overlap <- length(unique(overlap[finite])) == 1
strata <- list()  # Only sampled items add any. With none, degrees of freedom are infinite.
# Satterthwaite's rule, given a function for a stratum's share in a variance.
satterthwaite <- function(share_of) {
  df <- Reduce(pmin, lapply(strata, function(s) s$df / pmin(pmax(share_of(s), 1e-6), 1)^2), Inf)
  ifelse(df > 10000, Inf, df)
}
df_of <- function(weights, variance = rowSums((weights %*% covariance) * weights)) {
  variance_by <- function(part) rowSums((weights %*% part) * weights)
  rep_len(satterthwaite(function(s) variance_by(s$covariance) / pmin(variance, variance_by(s$whole))), nrow(weights))
}
show_with_df <- function(name, table) show(name, if (length(strata)) table else table[-max(which(names(table) == "df"))])
# The estimate, standard error and degrees of freedom of each weighted sum of `values`.
combine <- function(weights, by_cell = matrix(0, nrow(weights), nrow(grid))) {
  se <- sqrt(rowSums((weights %*% covariance) * weights))
  known <- (se < 100 | all_overlap) & !rowSums(abs(by_cell[, -finite, drop = FALSE]))  # Any other estimate is infinite.
  data.frame(estimate = ifelse(known, drop(weights %*% values), NA), se = ifelse(known, se, NA),
             df = ifelse(known, df_of(weights), NA))
}
margin <- function(df) qt(1 - alpha / 2, df)
