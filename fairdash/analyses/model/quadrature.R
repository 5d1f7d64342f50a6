# clmm offers quadrature only for a lone intercept. This carries its fit on, with quadrature for each
# participant's intercept, while the other random effects keep Laplace's approximation.
by_quadrature <- function(fit, labels, data, random, Hess = TRUE) {
  x <- model.matrix(reformulate(c("1", labels)), data)[, names(fit$beta), drop = FALSE]
  level <- as.integer(data$rating)
  person <- group_of("1 | participant", data)
  place <- places_of(fit, random, data)
  columns <- lapply(random, values_of, data)
  groups <- lapply(random, group_of, data)
  jacobi <- outer(1:nodes, 1:nodes, function(i, j) sqrt(pmin(i, j)) * (abs(i - j) == 1))
  rule <- eigen(jacobi, symmetric = TRUE)  # Gauss-Hermite points and weights, by Golub and Welsch
  fixed <- seq_along(c(fit$alpha, fit$beta))
  u <- chances <- NULL
  minus_log_likelihood <- function(p) {
    cuts <- p[seq_along(fit$alpha)]
    if (is.unsorted(cuts)) return(Inf)
    roots <- roots_from(p[-fixed], fit$ST)
    z <- do.call(cbind, Map(function(values, group, index) by_group(values %*% roots[[index]], group), columns, groups, place))
    if (is.null(u)) u <<- numeric(ncol(z))
    for (step in 1:200) {
      eta <- drop(x %*% p[fixed][-seq_along(cuts)]) + as.vector(z %*% u)
      a <- c(cuts, Inf)[level] - eta
      b <- c(-Inf, cuts)[level] - eta
      score <- plogis(a) + plogis(b) - 1
      weight <- dlogis(a) + dlogis(b)
      curvature <- Matrix::crossprod(z * sqrt(weight))
      root <- Matrix::Cholesky(curvature, Imult = 1, LDL = FALSE, super = FALSE)
      move <- as.vector(Matrix::solve(root, as.vector(score %*% z) - u))
      if (max(abs(move)) < 1e-10) break
      u <<- u + move / max(1, abs(as.vector(z %*% move)))
    }
    log_chance <- function(shift) log(pmax(plogis(a - shift) - plogis(b - shift), 1e-300))
    chances <<- plogis(a) - plogis(b)
    laplace <- sum(log_chance(0)) - sum(u^2) / 2 - sum(log(Matrix::diag(as(root, "CsparseMatrix"))))
    # What a parabola leaves out of each person's log-likelihood, at each of their points.
    sd <- roots[[place[["1 | participant"]]]][1]
    shift <- outer((sd / sqrt(1 + sd^2 * rowsum(weight, person)))[person], rule$values)
    rest <- rowsum(log_chance(shift) - log_chance(0) - score * shift + weight * shift^2 / 2, person)
    -laplace - sum(log(exp(rest) %*% rule$vectors[1, ]^2))
  }
  spreads <- spreads_in(fit$ST)
  optimum <- nlminb(c(fit$alpha, fit$beta, ifelse(abs(spreads) < 0.1, 0.2, spreads)), minus_log_likelihood)
  fit$alpha[] <- optimum$par[seq_along(fit$alpha)]
  if (ncol(x)) fit$beta[] <- optimum$par[fixed][-seq_along(fit$alpha)]
  fit$ST <- roots_from(optimum$par[-fixed], fit$ST)
  fit$logLik <- -minus_log_likelihood(optimum$par)
  fit$fitted.values <- chances
  if (Hess) fit$Hessian <- optimHess(optimum$par, minus_log_likelihood)
  fit
}
