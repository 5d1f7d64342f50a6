# Print each family's contrasts and means. Covariates are held at their means.
cell_means <- quietly(emmeans(fit, short[varies], nesting = NULL, cov.keep = character()))
as_table <- function(estimates, ...) {
  table <- as.data.frame(summary(estimates, infer = TRUE, level = 1 - alpha, ...))
  setNames(table[tail(seq_along(table), 7)], c("estimate", "se", "df", "low", "high", "t", "p"))
}
for (family in families) with(layout_of(family), {
  estimates <- contrast(cell_means, as.data.frame(t(by_cell)))
  cells <- as_table(estimates, adjust = "none")
  pair <- pair[, !is.na(cells$estimate[pair[1, ]] - cells$estimate[pair[2, ]]), drop = FALSE]
  block <- (pair[1, ] - 1) %/% size
  contrasts <- do.call(rbind, lapply(unique(block), function(index) {
    compared <- sort(unique(c(pair[, block == index])))
    reference <- match(pair[2, block == index][1], compared)
    as_table(if (length(control)) contrast(estimates[compared], "trt.vs.ctrl", ref = reference) else pairs(estimates[compared]))
  }))
  contrasts <- transform(contrasts[c("estimate", "se", "df", "t", "p", "low", "high")], d = estimate / total_sd)
  # Two one-sided tests that a difference is inside the bound, with Sidak's adjustment.
  if (length(bound)) contrasts$p_equivalent <- with(contrasts, 1 - pt((bound - abs(estimate)) / se, df)^ave(block, block, FUN = length))
  show(paste0("Contrasts", suffix), cbind(names_of_pairs(family, means, pair), contrasts))

  cells <- cells[c("estimate", "se", "df", "low", "high")]
  if (!length(control)) cells$letters <- letters_of(cells$estimate, pair, contrasts$p, size)
  answers <- lapply(seq_len(nrow(means)), function(row) d$rating[members[row, d$cell]])
  show(paste0("Cell estimates", suffix),
       cbind(means, cells, n, mean_observed = sapply(answers, mean), sd_observed = sapply(answers, sd))[n > 0, ])
})

# Type II F tests: each term given all the terms that do not contain it. Where a slope differs by a
# factor, that factor is tested at the covariate's mean, so the covariates are standardised.
tested <- if (length(slope_factors)) scaled else numbers
labels <- c(vapply(terms, label, ""), slope_labels(tested))
is_testable <- c(testable, rep(TRUE, length(tested)), varies[slope_factors])
f_test <- if (is_mixed) {
  mixed_tests <- as.data.frame(quietly(anova(if (length(slope_factors)) model(scaled) else fit, type = 2)))
  function(name) unlist(mixed_tests[match(name, rownames(mixed_tests)), c("F value", "NumDF", "DenDF")])
} else function(name) {
  parts <- strsplit(name, ":")[[1]]
  contains <- function(other) all(parts %in% other) && setequal(intersect(parts, tested), intersect(other, tested))
  others <- labels[is_testable & !vapply(strsplit(labels, ":"), contains, TRUE)]
  gain <- anova(lm(reformulate(c("1", others), "rating"), d), lm(reformulate(c(others, name), "rating"), d))[2, ]
  c(gain$`Sum of Sq` / gain$Df / sigma(fit)^2, gain$Df, fit$df.residual)
}
tests <- t(mapply(function(name, is_testable) if (is_testable) f_test(name) else c(NA, 0, NA), labels, is_testable))
tests <- data.frame(term = real_names(c(vapply(terms, label, ""), slope_labels(numbers))), f = tests[, 1], df = ifelse(is.na(tests[, 2]), 0, tests[, 2]), df_residual = tests[, 3])
tests[tests$df == 0, c("f", "df_residual")] <- NA
tests$p <- with(tests, pf(f, df, df_residual, lower.tail = FALSE))
tests$p_holm <- ave(tests$p, seq_along(labels) > length(terms), FUN = function(p) p.adjust(p, "holm"))
show("Term tests", tests)

if (length(slope_factors)) show_slopes(function(covariate, factor) {
  trends <- quietly(emtrends(fit, short[varies], var = numbers[covariate], nesting = NULL, cov.keep = character()))
  by_cell <- if (length(factor)) layout_of(list(of = factors[factor]))$by_cell else diag(nrow(grid))[baseline, , drop = FALSE]
  as_table(contrast(trends, as.data.frame(t(by_cell))), adjust = "none")[c("estimate", "se", "low", "high")]
})

effects <- coef(summary(fit))
effects <- data.frame(
  term = real_names(rownames(effects)), estimate = effects[, "Estimate"], se = effects[, "Std. Error"],
  df = if (is_mixed) effects[, "df"] else fit$df.residual, t = effects[, "t value"], p = effects[, "Pr(>|t|)"])
show("Coefficients", transform(effects, low = estimate - qt(1 - alpha / 2, df) * se, high = estimate + qt(1 - alpha / 2, df) * se))

show("Random effects", rbind(do.call(rbind, Map(random_rows, random, variances)),
                             data.frame(group = "Residual", term = "", sd = sigma(fit), correlation = NA)))
