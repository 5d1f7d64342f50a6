# Print each family's contrasts and means. A family compares the levels of `of` within each level of
# `within`, averaging over the cells that can exist.
families <- lapply(families, function(family) {
  named <- c(family$of, family$within)
  means <- expand.grid(factor_levels[named], stringsAsFactors = FALSE)
  mean_of <- interaction(Map(factor, Map(match, grid[named], factor_levels[named]), lapply(factor_levels[named], seq_along)))
  members <- outer(seq_len(nrow(means)), as.integer(mean_of), "==")
  exists <- members & rep(seq_len(nrow(grid)) %in% possible, each = nrow(means))
  members[rowSums(exists) > 0, ] <- exists[rowSums(exists) > 0, ]
  by_cell <- members / rowSums(members)

  size <- prod(lengths(factor_levels[family$of]))
  control <- match(family$control, means[[1]])
  pair <- if (length(control)) rbind(seq_len(size)[-control], control) else combn(size, 2)
  pair <- do.call(cbind, lapply(seq(0, nrow(means) - 1, size), `+`, pair))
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
  side <- function(row, suffix) setNames(means[pair[row, ], family$of, drop = FALSE], paste0(family$of, suffix))
  pairs <- cbind(side(1, "_a"), side(2, "_b"), means[pair[1, ], family$within, drop = FALSE])
  suffix <- if (length(families) > 1) paste(":", family$of) else ""
  show_with_df(paste0("Contrasts", suffix), cbind(pairs, contrasts))

  centred <- by_cell %*% weights
  centred[, seq_len(cuts)] <- -1 / cuts
  cells <- combine(centred, by_cell)
  p <- matrix(NA, nrow(means), nrow(means))
  p[t(pair)] <- p[t(pair[2:1, ])] <- contrasts$p
  marks <- lapply(split(seq_len(nrow(means)), (seq_len(nrow(means)) - 1) %/% size), function(index) {
    group_letters(cells$estimate[index], p[index, index, drop = FALSE])
  })
  n <- drop(members %*% tabulate(d$cell, nrow(grid)))
  cells <- transform(cells, low = estimate - margin(df) * se, high = estimate + margin(df) * se,
                     letters = unlist(marks), n = n)
  if (length(control)) cells$letters <- NULL
  show_with_df(paste0("Cell estimates", suffix), cbind(means, cells)[n > 0, ])
  list(means = means, by_cell = by_cell, n = n, pair = pair, pairs = pairs, block = block, suffix = suffix,
       known = !is.na(cells$estimate), df = contrasts$df, critical = with(contrasts, (high - estimate) / se))
})

# Type II tests: each term against the model of all the terms that do not contain it.
terms <- unlist(lapply(seq_along(factors), function(size) combn(length(factors), size, simplify = FALSE)),
                recursive = FALSE)
varies <- lengths(factor_levels[factors]) > 1
label <- function(term, names = short) paste(names[term], collapse = ":")
log_likelihoods <- list()  # Several tests need the same model, and each is fitted only once.
fitted <- function(terms) {
  labels <- vapply(Filter(function(term) all(varies[term]), terms), label, "")
  effects <- qr(model.matrix(reformulate(c("1", labels)), d))$rank
  if (effects == length(unique(d$cell))) return(c(fit$logLik, effects))
  key <- paste(c("1", sort(labels)), collapse = " + ")
  if (is.null(log_likelihoods[[key]])) log_likelihoods[[key]] <<- model(c(labels, scaled), d, random, Hess = FALSE)$logLik
  c(log_likelihoods[[key]], effects)
}
without <- function(term) Filter(function(other) !all(term %in% other), terms)
gains <- c(lapply(terms, function(term) {
  fitted(c(without(term), list(term))) - fitted(without(term))
}), lapply(seq_along(covariates), function(i) {
  c(fit$logLik - model(c("cell", scaled[-i]), used, random, Hess = FALSE)$logLik, 1)
}))
chisq <- ifelse(tested, pmax(2 * sapply(gains, `[`, 1), 0), NA)
df <- sapply(gains, `[`, 2)
tests <- data.frame(term = c(sapply(terms, label, factors), covariates), chisq, df)
slopes <- length(values) - length(covariates) + seq_along(covariates)
if (length(strata)) tests <- cbind(tests, f_tests(tests))
tests$p <- if (length(strata)) with(tests, pf(f, df, df_residual, lower.tail = FALSE)) else pchisq(chisq, df, lower.tail = FALSE)
tests$p_holm <- ave(tests$p, seq_along(df) > length(terms), FUN = function(p) p.adjust(p, "holm"))
show("Term tests", tests)

# Turn the cell means into coefficients with treatment contrasts, named as R would name them.
coded <- setNames(Map(function(levels, column) relevel(factor(column, levels), column[baseline]),
                      factor_levels[factors], grid), short)
design <- model.matrix(reformulate(paste(short[varies], collapse = "*")), coded)
from_cells <- round(solve(design))[-1, , drop = FALSE]
named <- unlist(lapply(Filter(function(term) all(varies[term]), terms), function(term) {
  levels <- Map(function(name, column) paste0(name, levels(column)[-1]), factors[term], coded[term])
  do.call(paste, c(unname(expand.grid(unname(levels))), sep = ":"))
}))
# Covariates go back to their own units, and the thresholds to where those are zero.
unscaling <- diag(length(values))
for (i in seq_along(covariates)) {
  v <- d[[paste0("v", i)]]
  unscaling[c(seq_len(cuts), slopes[i]), slopes[i]] <- c(rep(mean(v), cuts), 1) / sd(v)
}
effects <- rbind(combine(unscaling[seq_len(cuts), , drop = FALSE]), combine(from_cells %*% weights, from_cells),
                 combine(unscaling[slopes, , drop = FALSE]))
effect <- ifelse(seq_len(nrow(effects)) > cuts, effects$estimate, NA)
effects <- with(effects, data.frame(
  term = c(names(fit$alpha), named, covariates), estimate, se, df, z = estimate / se, p = 2 * pt(-abs(estimate / se), df),
  odds_ratio = exp(effect), odds_ratio_low = exp(effect - margin(df) * se), odds_ratio_high = exp(effect + margin(df) * se)))
effects <- effects[order(c(rep(0, cuts), attr(design, "assign")[-1] > sum(varies), rep(0.5, length(covariates)))), ]
show_with_df("Coefficients", effects[!is.na(effects$estimate), ])

# The random effects, under their real names.
real <- c(setNames(factors, short), setNames(groups, numbered("g", groups)), participant = "participant",
          setNames(covariates, numbered("v", covariates)), setNames(sprintf("scale(%s)", covariates), scaled))
if (length(random)) show("Random effects", do.call(rbind, Map(function(term, index) {
  v <- if (is.na(index)) matrix(0) else tcrossprod(roots[[index]])
  names <- vapply(strsplit(colnames(values_of(term, d)), ":(?=[fvs][0-9])", perl = TRUE), function(parts) {
    column <- sub("^(f[0-9]|[vs][0-9]+).*", "\\1", parts)
    paste(ifelse(column %in% names(real), paste0(real[column], substring(parts, nchar(column) + 1)), parts), collapse = ":")
  }, "")
  data.frame(group = paste(real[strsplit(sub(".*[|] ", "", term), ":")[[1]]], collapse = ":"), term = names,
             sd = sqrt(diag(v)), correlation = c(NA, (v[, 1] / sqrt(diag(v) * v[1, 1]))[-1]))
}, random, place)))
