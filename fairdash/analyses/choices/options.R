suppressMessages(library(survey))
set.seed(1)
option <- factors[1]
conditions <- factors[-1]
options_shown <- factor_levels[[option]]

# The share of some rows that were chosen, with Wilson's interval for the effective sample size.
share_of <- function(rows) {
  n <- nrow(rows)
  people <- length(unique(rows$participant))
  share <- mean(rows$rating)
  variance <- sum(rowsum(rows$rating - share, rows$participant)^2) / n^2 * people / max(people - 1, 1)
  size <- if (share %in% 0:1) people else min(var(rows$rating) / variance, n)
  z <- qnorm(0.975)
  if (n > people) size <- size * (z / qt(0.975, max(people - 1, 1)))^2
  ends <- (share * size + z^2 / 2 + c(-z, z) * sqrt(size * share * (1 - share) + z^2 / 4)) / (size + z^2)
  if (people < 2) ends <- c(NA_real_, NA_real_)
  data.frame(chosen = sum(rows$rating), estimate = share, low = max(ends[1], 0), high = min(ends[2], 1), n, participants = people)
}

result <- function(test = "", statistic = NA_real_, df = NA_real_, df_residual = NA_real_, p = NA_real_) {
  data.frame(test, statistic, df, df_residual, p, row.names = NULL)
}
clustered <- function(choices) svydesign(ids = ~participant, weights = ~1, data = choices)

# Rao and Scott's correction of Pearson's statistic, as in svychisq, for people who chose several times.
rao_scott <- function(chisq, design_effects, df, choices) {
  people <- length(unique(choices$participant))
  total <- sum(diag(design_effects))
  # If everybody chose alike, each person counts as one choice.
  if (total > 1e-9) df <- total^2 / sum(design_effects * t(design_effects)) else total <- df * nrow(choices) / people
  result("Rao-Scott F", chisq / total, df, df * (people - 1), pf(chisq / total, df, df * (people - 1), lower.tail = FALSE))
}
covariance_of <- function(cell, choices) {
  as.matrix(vcov(svymean(1 * outer(as.integer(cell), seq_len(nlevels(cell)), "=="), clustered(choices))))
}

even_split <- function(levels) {
  choices <- d[d$rating == 1 & d[[option]] %in% levels, ]
  picked <- factor(choices[[option]], levels)
  if (length(levels) < 2 || !nrow(choices)) return(result())
  pearson <- suppressWarnings(chisq.test(table(picked)))
  if (anyDuplicated(choices$participant)) {
    if (length(unique(choices$participant)) < 5) return(result())
    effects <- nrow(choices) * length(levels) * covariance_of(picked, choices)
    return(rao_scott(pearson$statistic, effects, pearson$parameter, choices))
  }
  if (length(levels) == 2) return(result("Exact binomial", p = binom.test(table(picked))$p.value))
  result("Chi-square", pearson$statistic, pearson$parameter, p = pearson$p.value)
}

# A row for each choice. Option 0 stands for any that a filter has hidden.
choices_under <- function(name, levels) {
  rows <- d[d[[name]] %in% levels, ]
  chosen <- xtabs(rows$rating ~ rows$participant + rows[[name]] + as.integer(rows[[option]]))
  other <- table(rows$participant, rows[[name]]) / length(options_shown) - rowSums(chosen, dims = 2)
  columns <- c("participant", "level", "picked", "count")
  counts <- rbind(setNames(as.data.frame(chosen), columns),
                  setNames(data.frame(as.data.frame(other), picked = "0")[c(1, 2, 4, 3)], columns))
  droplevels(counts[rep(seq_len(nrow(counts)), counts$count), ])
}

association <- function(name, levels) {
  choices <- choices_under(name, levels)
  counts <- table(choices$picked, choices$level)
  if (min(dim(counts)) < 2) return(result())
  pearson <- suppressWarnings(chisq.test(counts, correct = FALSE))
  if (anyDuplicated(choices$participant)) {
    if (length(unique(choices$participant)) < 5) return(result())
    centred <- function(size) (diag(size) - 1 / size)[-1, , drop = FALSE]
    contrasts <- centred(ncol(counts)) %x% centred(nrow(counts))
    weighted <- sweep(contrasts, 2, ifelse(c(counts) > 0, sum(counts) / c(counts), 0), "*")
    V <- covariance_of(interaction(choices$picked, choices$level), choices)
    effects <- MASS::ginv(weighted %*% t(contrasts) / sum(counts), 1e-10) %*% weighted %*% V %*% t(weighted)
    return(rao_scott(pearson$statistic, effects, pearson$parameter, choices))
  }
  if (pearson$parameter == 1) return(result("Fisher", p = fisher.test(counts)$p.value))
  if (min(pearson$expected) < 5) { # R draws other tables than fairdash does, so this p differs a little.
    return(result("Fisher, simulated", p = fisher.test(counts, simulate.p.value = TRUE, B = draws)$p.value))
  }
  result("Chi-square", pearson$statistic, pearson$parameter, p = pearson$p.value)
}

test_of <- function(name, levels) if (name == option) even_split(levels) else association(name, levels)
terms <- data.frame(term = factors, do.call(rbind, lapply(factors, function(name) test_of(name, factor_levels[[name]]))))
terms$p_holm <- p.adjust(terms$p, "holm")

pairs <- NULL
for (name in factors) {
  levels <- factor_levels[[name]]
  at <- pairs_of(seq_along(levels))
  for (row in seq_len(nrow(at))) {
    two <- levels[at[row, ]]
    pairs <- rbind(pairs, data.frame(factor = name, a = two[1], b = two[2], test_of(name, two)[c("test", "p")]))
  }
}
if (!is.null(pairs)) pairs$p_adjusted <- adjust_pairs(pairs, terms)

shares <- data.frame(option = options_shown, do.call(rbind, lapply(split(d, d[[option]]), share_of)))
shares$letters <- letters_from(shares$estimate, pairs$p_adjusted[pairs$factor == option])
by_condition <- NULL
for (name in conditions) for (shown in options_shown) for (level in factor_levels[[name]]) {
  rows <- d[d[[option]] == shown & d[[name]] == level, ]
  by_condition <- rbind(by_condition, data.frame(option = shown, factor = name, level, share_of(rows)))
}

show("Shares", shares)
if (!is.null(by_condition)) show("Shares by condition", by_condition)
show("Term tests", terms)
if (!is.null(pairs)) show("Contrasts", pairs)
