# The share of ratings from `cut` up, averaged over the random effects and over the covariates, for
# which 200 quantiles stand in. Its standard error comes by the delta method.
if (length(cut)) {
  # Every cell gets the same rows, so a slope that differs by a factor is taken at its average.
  average <- vapply(seq_along(sloped), function(k) mean(applies_to(k, d)), 0) * values[slopes]
  rows <- if (!length(covariates)) 1 else
    order(as.matrix(used[scaled[slope_table$covariate]]) %*% average)[floor((0:199 + 0.5) / 200 * nrow(used)) + 1]
  cell <- rep(finite, each = length(rows))
  new <- used[rep(rows, length(finite)), ]
  new[short] <- Map(factor, grid[cell, , drop = FALSE], factor_levels[factors])
  new <- with_slopes(new)
  z <- seq(-7, 7, 0.1)
  cell_shares <- function(p) {
    spreads[free] <- if (in_logs) exp(p[-seq_along(values)]) else p[-seq_along(values)]
    term_roots <- if (length(roots)) roots_from(spreads, roots)
    variance <- Reduce(`+`, Map(function(term, index) rowSums((values_of(term, new) %*% term_roots[[index]])^2),
                                random[nonzero], place[nonzero]), numeric(nrow(new)))
    eta <- weights[cell, ] %*% p[seq_along(values)] + as.matrix(new[sloped]) %*% p[slopes]
    eta <- drop(eta) - p[sum(unique(used$rating) < cut)]
    replace(numeric(nrow(grid)), finite, tapply(plogis(eta + sqrt(variance) %o% z) %*% dnorm(z) / sum(dnorm(z)), cell, mean))
  }
  if (!length(roots)) spreads <- numeric()
  optimum <- c(values, if (in_logs) log(spreads) else spreads[free])
  jacobian <- apply(1e-5 * diag(length(optimum)), 1, function(step) (cell_shares(optimum + step) - cell_shares(optimum - step)) / 2e-5)
  shares <- function(by_cell) {
    change <- by_cell %*% jacobian
    variance <- rowSums((change %*% inverse) * change)
    list(estimate = drop(by_cell %*% cell_shares(optimum)), se = sqrt(variance),
         share_df = df_of(change[, seq_along(values), drop = FALSE], variance))
  }
  observed <- tapply(d$rating >= cut, factor(d$cell, seq_len(nrow(grid))), mean)
  for (family in families) with(family, {
    expected <- shares(by_cell)
    share <- ifelse(known, expected$estimate, NA)
    half_width <- margin(expected$share_df) * expected$se / (share * (1 - share))
    show(paste0("Expected shares", suffix), cbind(means, data.frame(
      estimate = share, low = plogis(qlogis(share) - half_width), high = plogis(qlogis(share) + half_width),
      share_observed = apply(by_cell, 1, function(w) sum((w * observed)[w > 0])), n))[n > 0, ])
    gaps <- with(shares(by_cell[pair[1, ], , drop = FALSE] - by_cell[pair[2, ], , drop = FALSE]), {
      gaps <- data.frame(estimate, low = pmax(estimate - critical * se, -1), high = pmin(estimate + critical * se, 1))
      if (length(bound)) gaps$p_equivalent <- 1 - pt((bound - abs(estimate)) / se, df)^ave(block, block, FUN = length)
      gaps
    })
    show(paste0("Differences in shares", suffix), cbind(pairs, gaps))
  })
}
