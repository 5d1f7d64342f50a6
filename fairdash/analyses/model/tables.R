# Print each family's contrasts and means.
families <- lapply(families, function(family) with(layout_of(family), {
  between <- by_cell[pair[1, ], , drop = FALSE] - by_cell[pair[2, ], , drop = FALSE]
  pair <- pair[, !is.na(combine(between %*% weights, between)$estimate), drop = FALSE]
  block <- (pair[1, ] - 1) %/% size
  contrasts <- do.call(rbind, lapply(unique(block), function(index) {
    block_pairs <- pair[, block == index, drop = FALSE]
    compared <- sort(unique(c(block_pairs)))
    tested_pairs <- emmobj(values, covariance, list(mean = compared), (by_cell %*% weights)[compared, ],
                    dffun = function(k, dfargs) df_of(rbind(k)))
    tested_pairs <- if (length(control)) contrast(tested_pairs, "trt.vs.ctrl", ref = match(block_pairs[2, 1], compared)) else pairs(tested_pairs)
    tested_pairs <- summary(tested_pairs, infer = TRUE, level = 1 - alpha)
    tested_pairs <- setNames(as.data.frame(tested_pairs)[-1], c("estimate", "se", "df", "low", "high", "z", "p"))
    overlapping <- length(control) | combn(compared, 2, paste, collapse = " ") %in% paste(block_pairs[1, ], block_pairs[2, ])
    with(tested_pairs[head(overlapping, nrow(tested_pairs)), ], data.frame(estimate, se, df, z, p, low, high, odds_ratio = exp(estimate)))
  }))
  pairs <- names_of_pairs(family, means, pair)
  show_with_df(paste0("Contrasts", suffix), cbind(pairs, contrasts))

  centred <- by_cell %*% weights
  centred[, seq_len(cuts)] <- -1 / cuts
  cells <- combine(centred, by_cell)
  cells <- transform(cells, low = estimate - margin(df) * se, high = estimate + margin(df) * se,
                     letters = letters_of(estimate, pair, contrasts$p, size), n = n)
  if (length(control)) cells$letters <- NULL
  show_with_df(paste0("Cell estimates", suffix), cbind(means, cells)[n > 0, ])
  list(means = means, by_cell = by_cell, n = n, pair = pair, pairs = pairs, block = block, suffix = suffix,
       known = !is.na(cells$estimate), df = contrasts$df, critical = with(contrasts, (high - estimate) / se))
}))

# Type II tests: each term against the model of all the terms that do not contain it.
log_likelihoods <- list()  # Several tests need the same model, and each is fitted only once.
fitted <- function(terms, dropped) {
  labels <- vapply(Filter(function(term) all(varies[term]), terms), label, "")
  effects <- qr(model.matrix(reformulate(c("1", labels)), d))$rank
  kept <- setdiff(sloped, sloped[dropped])
  has_every_cell <- effects == length(unique(d$cell))
  if (has_every_cell && !length(dropped)) return(c(fit$logLik, effects + length(kept)))
  labels <- c(if (has_every_cell) "cell" else labels, kept)
  key <- paste(c("1", sort(labels)), collapse = " + ")
  if (is.null(log_likelihoods[[key]])) log_likelihoods[[key]] <<- model(labels, if (has_every_cell) used else d, random, Hess = FALSE)$logLik
  c(log_likelihoods[[key]], effects + length(kept))
}
without <- function(term) Filter(function(other) !all(term %in% other), terms)
slope_terms <- c(as.list(scaled), unname(Map(c, short[slope_factors], scaled[slope_covariates])))
gains <- c(lapply(terms, function(term) {
  fitted(c(without(term), list(term)), slopes_around(short[term])) - fitted(without(term), slopes_around(short[term]))
}), lapply(slope_terms, function(columns) {
  fitted(terms, slopes_around(columns)) - fitted(terms, c(slopes_in(columns), slopes_around(columns)))
}))
chisq <- ifelse(tested, pmax(2 * sapply(gains, `[`, 1), 0), NA)
df <- sapply(gains, `[`, 2)
tests <- data.frame(term = c(sapply(terms, label, factors), covariates, sprintf("%s:%s", factors[slope_factors], covariates[slope_covariates])), chisq, df)
if (length(strata)) tests <- cbind(tests, f_tests(tests))
tests$p <- if (length(strata)) with(tests, pf(f, df, df_residual, lower.tail = FALSE)) else pchisq(chisq, df, lower.tail = FALSE)
tests$p_holm <- ave(tests$p, seq_along(df) > length(terms), FUN = function(p) p.adjust(p, "holm"))
show("Term tests", tests)

# For each covariate, a row for each cell, which picks its slope for one unit out of `values`.
per_unit <- lapply(seq_along(covariates), function(i) {
  by_cell <- 0 * weights
  for (k in which(slope_table$covariate == i)) by_cell[, slopes[k]] <- applies_to(k, setNames(grid, short))
  by_cell / sd(d[[paste0("v", i)]])
})
if (length(slope_factors)) show_slopes(function(covariate, factor) {
  by_cell <- if (length(factor)) layout_of(list(of = factors[factor]))$by_cell else diag(nrow(grid))[baseline, , drop = FALSE]
  with(combine(by_cell %*% per_unit[[covariate]]), data.frame(estimate, se, low = estimate - margin(df) * se, high = estimate + margin(df) * se))
})

# Turn the cell means into coefficients with treatment contrasts, named as R would name them.
coded <- setNames(Map(function(levels, column) relevel(factor(column, levels), column[baseline]),
                      factor_levels[factors], grid), short)
design <- model.matrix(reformulate(paste(short[varies], collapse = "*")), coded)
from_cells <- round(solve(design))[-1, , drop = FALSE]
named <- unlist(lapply(Filter(function(term) all(varies[term]), terms), function(term) {
  levels <- Map(function(name, column) paste0(name, levels(column)[-1]), factors[term], coded[term])
  do.call(paste, c(unname(expand.grid(unname(levels))), sep = ":"))
}))
# Covariates go back to their own units, and the other coefficients to where those are zero.
at_zero <- weights
for (i in seq_along(covariates)) at_zero <- at_zero - mean(d[[paste0("v", i)]]) * per_unit[[i]]
of_slopes <- do.call(rbind, c(list(weights[0, ]), lapply(per_unit, function(by_cell) by_cell[baseline, ])))
slope_names <- covariates
assigned <- attr(design, "assign")[-1]
for (k in seq_along(slope_factors)) {
  rows <- assigned %in% match(slope_factors[k], which(varies))
  of_slopes <- rbind(of_slopes, from_cells[rows, , drop = FALSE] %*% per_unit[[slope_covariates[k]]])
  slope_names <- c(slope_names, sprintf("%s:%s", named[rows], covariates[slope_covariates[k]]))
}
effects <- rbind(combine(sweep(diag(length(values))[seq_len(cuts), , drop = FALSE], 2, at_zero[baseline, ])),
                 combine(from_cells %*% at_zero, from_cells), combine(of_slopes))
effect <- ifelse(seq_len(nrow(effects)) > cuts, effects$estimate, NA)
effects <- with(effects, data.frame(
  term = c(names(fit$alpha), named, slope_names), estimate, se, df, z = estimate / se, p = 2 * pt(-abs(estimate / se), df),
  odds_ratio = exp(effect), odds_ratio_low = exp(effect - margin(df) * se), odds_ratio_high = exp(effect + margin(df) * se)))
# R lists the terms by how many columns they multiply.
orders <- lengths(Filter(function(term) all(varies[term]), terms))[assigned]
effects <- effects[order(c(rep(0, cuts), orders, 1 + (seq_along(slope_names) > length(covariates)))), ]
show_with_df("Coefficients", effects[!is.na(effects$estimate), ])

if (length(random)) show("Random effects", do.call(rbind, Map(function(term, index) {
  random_rows(term, if (is.na(index)) matrix(0) else tcrossprod(roots[[index]]))
}, random, place)))
