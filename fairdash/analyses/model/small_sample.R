# Allows for the number of sampled items. Each item variance is scaled up for the means that were
# fitted to those items, and each item term is a stratum with its own degrees of freedom.
items <- grep("participant", random, value = TRUE, invert = TRUE)
items <- items[order(vapply(items, function(term) max(group_of(term, used)), 0))]
is_fixed_by <- function(group, column) all(column == column[match(group, group)])
residual_df <- fitted_df <- numeric()
for (term in items) {
  group <- group_of(term, used)
  between <- Filter(function(name) is_fixed_by(group, used[[name]]), c(short, scaled))
  means <- max(nrow(unique(used[intersect(between, short)])), 1) + sum(vapply(multiplied, function(columns) all(columns %in% between), TRUE))
  coarser <- Filter(function(other) startsWith(other, "1") && is_fixed_by(group, group_of(other, used)), names(residual_df))
  if (!startsWith(term, "1")) {
    means <- 1
    coarser <- character()
  }
  residual_df[term] <- max(max(group) - means - sum(residual_df[coarser]), 1)
  fitted_df[term] <- max(means - sum(fitted_df[coarser]), 0)
}

# Each column says how least squares would weigh the ratings for one of `values`.
x <- model.matrix(reformulate(c("cell", sloped)), used)
least_squares <- x %*% solve(crossprod(x))
least_squares <- cbind(matrix(-least_squares[, 1], nrow(x), cuts), least_squares[, -1])
from_terms <- function(weights, scale) Reduce(`+`, lapply(intersect(names(scale), random[nonzero]), function(term) {
  loadings <- by_group(values_of(term, used) %*% roots[[place[term]]], group_of(term, used))
  scale[term] * crossprod(as.matrix(Matrix::crossprod(loadings, weights)))
}), 0)
added <- from_terms(least_squares, fitted_df / residual_df)
covariance <- covariance + added
inverse[seq_along(values), seq_along(values)] <- covariance
noise <- 3 / mean(1 - fit$fitted.values^2)  # the inverse of a rating's information
whole <- noise * crossprod(least_squares) + from_terms(least_squares, setNames(rep(1, length(random)), random)) + added
strata <- lapply(items, function(term) {
  weights <- least_squares
  term_values <- values_of(term, used)
  for (rows in split(seq_len(nrow(used)), group_of(term, used))) {
    weights[rows, ] <- qr.fitted(qr(term_values[rows, , drop = FALSE]), weights[rows, , drop = FALSE])
  }
  list(covariance = noise * crossprod(weights) + from_terms(weights, 1 + fitted_df / residual_df), df = residual_df[[term]], whole = whole)
})

# Type II Wald F tests, as in the car package. Where a mean is infinite, the likelihood ratio stands in.
f_tests <- function(tests) {
  rated <- sort(unique(d$cell))
  span <- function(terms) {
    labels <- vapply(Filter(function(term) all(varies[term]), terms), label, "")
    model.matrix(reformulate(c("1", labels)), d[match(rated, d$cell), ])
  }
  beyond <- function(smaller, larger) with(svd(qr.resid(qr(smaller), larger)), t(u[, d > 1e-8, drop = FALSE]))
  of_slopes <- function(which) diag(length(values))[slopes[which], , drop = FALSE]
  given <- function(hypothesis, rest) {
    if (nrow(rest)) hypothesis - hypothesis %*% covariance %*% t(rest) %*% solve(rest %*% covariance %*% t(rest), rest) else hypothesis
  }
  hypotheses <- c(lapply(terms, function(term) {
    larger <- span(c(without(term), list(term)))
    hypothesis <- beyond(span(without(term)), larger) %*% weights[rated, ]
    rest <- beyond(larger, diag(length(rated))) %*% weights[rated, ]
    if (all(rated %in% finite) && all_overlap) given(hypothesis, rbind(rest, of_slopes(slopes_around(short[term]))))
  }), lapply(slope_terms, function(columns) given(of_slopes(slopes_in(columns)), of_slopes(slopes_around(columns)))))
  do.call(rbind, Map(function(hypothesis, chisq, df) {
    if (!df) return(data.frame(f = NA_real_, df_residual = NA_real_))
    if (is.null(hypothesis)) return(data.frame(f = chisq / df, df_residual = min(residual_df)))
    of <- function(covariance) hypothesis %*% covariance %*% t(hypothesis)
    share <- function(part, whole) mean(diag(solve(of(whole), of(part))))
    data.frame(f = drop(t(hypothesis %*% values) %*% solve(of(covariance), hypothesis %*% values)) / df,
               df_residual = satterthwaite(function(s) max(share(s$covariance, covariance), share(s$covariance, s$whole))))
  }, hypotheses, tests$chisq, tests$df))
}
