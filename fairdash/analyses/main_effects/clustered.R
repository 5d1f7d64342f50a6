# Marginal means, with standard errors clustered by participant.
suppressMessages(library(survey))
y <- if (is.null(share_from)) d$rating else as.numeric(d$rating >= share_from)
if (is.null(bounds)) bounds <- c(-Inf, Inf)
spread <- mean((y - mean(y))^2)
negligible <- max(1e-10 * spread / length(y), (1e-13 * mean(y))^2)
design <- svydesign(ids = ~participant, weights = ~1, data = data.frame(participant = d$participant))

# The factor and the level of each marginal mean, and a column of ones and zeros for each.
level_names <- function(names) {
  data.frame(factor = rep(names, lengths(factor_levels[names])), level = unlist(factor_levels[names], use.names = FALSE))
}
indicators <- function(names) {
  do.call(cbind, lapply(names, function(name) 1 * outer(as.character(d[[name]]), factor_levels[[name]], "==")))
}

# The mean of y in each column of X. The covariance is that of svyby, but across factors too.
means_of <- function(X) {
  n <- colSums(X)
  values <- colSums(X * y) / pmax(n, 1)
  influence <- sweep(X * outer(y, values, "-"), 2, pmax(n, 1), "/")
  V <- unname(as.matrix(vcov(svytotal(influence, design))))
  # A mean of few answers is never taken to be surer than independent answers would make it.
  extra <- ifelse(n < 30 | diag(V) <= negligible, pmax(spread / pmax(n, 1) - diag(V), 0), 0)
  list(values = ifelse(n > 0, values, NA), V = V, extra = diag(extra, length(n)), n = n,
       people = colSums(rowsum(X, d$participant) > 0))
}

margin <- function(variance, df) {
  qt(1 - alpha / 2, ifelse(df > 0 & variance > negligible, df, NA)) * sqrt(variance)
}

means_table <- function(e) {
  reach <- margin(diag(e$V + e$extra), e$people - 1)
  data.frame(estimate = e$values, se = ifelse(e$people > 1, sqrt(diag(e$V)), NA),
             low = pmax(e$values - reach, bounds[1]), high = pmin(e$values + reach, bounds[2]), n = e$n)
}

# The estimates at a minus those at b. What fewer than five people met is not tested.
differences <- function(e, a, b) {
  variance_from <- function(V) pmax(V[cbind(a, a)] + V[cbind(b, b)] - 2 * V[cbind(a, b)], 0)
  estimate <- e$values[a] - e$values[b]
  variance <- variance_from(e$V + e$extra)
  df <- pmin(e$people[a], e$people[b]) - 1
  reach <- margin(variance, df)
  data.frame(estimate, se = ifelse(df > 0, sqrt(variance_from(e$V)), NA), low = estimate - reach, high = estimate + reach,
             p = 2 * pt(-abs(estimate) / sqrt(variance), ifelse(df >= 4 & variance > negligible, df, NA)))
}

against_first <- function(e, positions) {
  rows <- diag(length(e$values))[positions, , drop = FALSE]
  rows[-1, , drop = FALSE] - rows[rep(1, max(length(positions) - 1, 0)), , drop = FALSE]
}

# The Wald statistic of regTermTest, referred to Hotelling's distribution.
no_test <- data.frame(f = NA_real_, df = NA_real_, df_residual = NA_real_, p = NA_real_)
wald_test <- function(e, contrasts, people) {
  used <- colSums(contrasts != 0) > 0
  if (!any(used)) return(no_test)
  contrasts <- contrasts[, used, drop = FALSE]
  parts <- eigen(contrasts %*% (e$V + e$extra)[used, used] %*% t(contrasts), symmetric = TRUE)
  varies <- parts$values > negligible
  q <- sum(varies)
  covariance_df <- min(people - 1, (q + 1) * (min(e$people[used]) - 1) / 2)
  df_residual <- covariance_df - q + 1
  if (q == 0 || df_residual < 2) return(no_test)
  distances <- t(parts$vectors[, varies, drop = FALSE]) %*% contrasts %*% e$values[used]
  f <- sum(distances^2 / parts$values[varies]) / q * df_residual / covariance_df
  data.frame(f, df = q, df_residual, p = pf(f, q, df_residual, lower.tail = FALSE))
}
