# Makes up small studies and writes R's analysis of each to tests/r/expected/.
# Run from the top of the checkout: Rscript tests/r/expected.R
# Needs the R packages ordinal, emmeans and jsonlite.
suppressMessages({library(ordinal); library(emmeans); library(jsonlite)})
folder <- "tests/r/expected"
dir.create(folder, showWarnings = FALSE)
save <- function(x, name) {
  write_json(x, file.path(folder, paste0(name, ".json")), auto_unbox = TRUE, digits = 10, na = "null")
}

invent <- function(seed, people, cells, sd = 1, points = 5) {
  set.seed(seed)
  cells$effect <- rnorm(nrow(cells), sd = 0.8)
  d <- merge(data.frame(participant = sprintf("p%03d", 1:people), bias = rnorm(people, sd = sd)), cells)
  cuts <- seq(-2.2, 2.2, length.out = points - 1)
  d$rating <- findInterval(d$effect + d$bias + rlogis(nrow(d)), cuts) + 1
  d[setdiff(names(d), c("effect", "bias"))]
}

# With a large participant variance, clmm's numerical Hessian is about 1% out. This one comes from
# the same Laplace likelihood, written directly and with each intercept solved to full precision.
careful_hessian <- function(fit, d, labels) {
  x <- model.matrix(reformulate(labels), d)[, -1]
  y <- as.integer(d$rating)
  cuts <- seq_along(fit$alpha)
  minus_log_likelihood <- function(p) {
    sd <- p[length(p)]
    eta <- x %*% p[-c(cuts, length(p))]
    upper <- c(p[cuts], Inf)[y] - eta
    lower <- c(-Inf, p[cuts])[y] - eta
    -sum(vapply(split(seq_along(y), d$participant), function(i) {
      slope <- function(u) sd * sum(plogis(upper[i] - sd * u) + plogis(lower[i] - sd * u) - 1) - u
      u <- uniroot(slope, c(-9, 9), tol = 1e-14)$root
      a <- upper[i] - sd * u
      b <- lower[i] - sd * u
      sum(log(plogis(a) - plogis(b))) - u^2 / 2 - log(1 + sd^2 * sum(dlogis(a) + dlogis(b))) / 2
    }, 0))
  }
  peak <- c(coef(fit), ST1 = fit$ST$participant[[1]])
  stopifnot(abs(minus_log_likelihood(peak) + fit$logLik) < 1e-4)
  optimHess(peak, minus_log_likelihood)
}

analyse <- function(name, d, factors, mixed = TRUE, careful = FALSE, nAGQ = 1) {
  write.csv(d, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
  d[c("participant", factors)] <- lapply(d[c("participant", factors)], factor)
  d$rating <- ordered(d$rating)
  model <- function(labels) {
    formula <- reformulate(c("1", labels, if (mixed) "(1 | participant)"), "rating")
    if (!mixed) return(do.call("clm", list(formula, data = d)))
    # At its default tolerance, clmm stops short of the peak when the participant variance is large.
    do.call("clmm", list(formula, data = d, nAGQ = nAGQ, control = clmm.control(gradTol = 1e-6)))
  }
  labels <- attr(terms(reformulate(paste(factors, collapse = "*"))), "term.labels")
  parts <- strsplit(labels, ":")
  full <- model(labels)
  if (careful) full$Hessian <- careful_hessian(full, d, labels)
  tests <- lapply(seq_along(labels), function(i) {
    others <- labels[!vapply(parts, function(part) all(parts[[i]] %in% part), TRUE)]
    small <- model(others)
    large <- model(c(others, labels[i]))
    chisq <- 2 * (large$logLik - small$logLik)
    df <- large$edf - small$edf
    list(term = labels[i], chisq = chisq, df = df, p = pchisq(chisq, df, lower.tail = FALSE))
  })
  grid <- emmeans(full, factors)
  cells <- summary(grid)
  # emmeans would count empty cells in Tukey's family, so it gets only those that were rated.
  rated <- which(!is.na(cells$emmean))
  index <- combn(nrow(cells), 2) - 1
  contrasts <- as.data.frame(summary(pairs(grid[rated]), infer = TRUE))
  contrasts <- contrasts[match(paste(index[1, ], index[2, ]), combn(rated - 1, 2, paste, collapse = " ")), ]
  table <- coef(summary(full))
  save(list(
    factors = I(factors), log_likelihood = full$logLik,
    participant_sd = if (mixed) full$ST$participant[[1]] else NA,
    coefficients = data.frame(term = rownames(table), estimate = unname(table[, 1]), se = unname(table[, 2])),
    deviance = tests,
    cells = data.frame(as.data.frame(cells)[factors], estimate = cells$emmean, se = cells$SE),
    contrasts = data.frame(a = index[1, ], b = index[2, ], estimate = contrasts$estimate, se = contrasts$SE,
                           p = contrasts$p.value, low = contrasts$asymp.LCL, high = contrasts$asymp.UCL)
  ), name)
}

two <- expand.grid(topic = c("bail", "hiring", "loans"), framing = c("gain", "loss"))
analyse("one_factor", invent(1, 25, data.frame(topic = letters[1:5]), points = 7), "topic")
analyse("yes_or_no", invent(2, 50, two, points = 2), names(two), nAGQ = 25)
analyse("large_variance", invent(3, 30, two, sd = 3.5), names(two), careful = TRUE)

three <- invent(4, 36, two)
three$site <- c("north", "south")[as.integer(sub("p", "", three$participant)) %% 2 + 1]
analyse("three_factors", three[runif(nrow(three)) > 0.1, ], c(names(two), "site"))

empty <- invent(5, 30, two)
analyse("empty_cell", empty[!(empty$topic == "loans" & empty$framing == "loss"), ], names(two))

single <- invent(6, 30, two, sd = 0)
analyse("zero_variance", single, names(two))
single$participant <- sprintf("p%03d", seq_len(nrow(single)))
analyse("one_rating_each", single, names(two), mixed = FALSE)

# With yes/no answers, or under four ratings a person, fairdash uses quadrature.
analyse("yes_or_no_pairs", invent(7, 120, two[c(1, 4), "framing", drop = FALSE], sd = 2.5, points = 2), "framing", nAGQ = 25)
analyse("two_ratings_each", invent(8, 50, two[c(1, 4), "framing", drop = FALSE], sd = 2, points = 7), "framing", nAGQ = 25)
brief <- invent(9, 60, two[1:3, "topic", drop = FALSE], sd = 1.5)
brief$site <- c("north", "south")[as.integer(sub("p", "", brief$participant)) %% 2 + 1]
analyse("three_ratings_each", brief[runif(nrow(brief)) > 0.1, ], c("topic", "site"), nAGQ = 25)

# Rank tests on each participant's mean.
rank_tests <- function(factor, paired) {
  means <- tapply(three$rating, three[c("participant", factor)], mean)
  tests <- combn(colnames(means), 2, function(pair) {
    suppressWarnings(wilcox.test(means[, pair[1]], means[, pair[2]], paired = paired))
  }, simplify = FALSE)
  p <- vapply(tests, `[[`, 0, "p.value")
  overall <- if (paired) friedman.test(means) else kruskal.test(as.list(as.data.frame(means)))
  list(statistic = vapply(tests, `[[`, 0, "statistic"), p = p, p_holm = p.adjust(p, "holm"),
       overall = list(statistic = unname(overall$statistic), p = overall$p.value))
}
three$team <- c("red", "green", "blue")[as.integer(sub("p", "", three$participant)) %% 3 + 1]
write.csv(three, file.path(folder, "ranks.csv"), row.names = FALSE, quote = FALSE)
save(list(topic = rank_tests("topic", TRUE), team = rank_tests("team", FALSE)), "ranks")

tukey <- expand.grid(z = c(0, 0.5, 1.5, 2.5, 3.5, 4.5, 5.5), cells = c(2, 3, 14, 60, 200))
tukey$p <- ptukey(sqrt(2) * tukey$z, tukey$cells, Inf, lower.tail = FALSE)
save(tukey, "tukey")
