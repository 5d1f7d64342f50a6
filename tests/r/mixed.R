# Makes up studies with richer random effects, and writes R's analysis of each to tests/r/expected/.
# Run from the top of the checkout: Rscript tests/r/mixed.R
# Needs the R packages ordinal, emmeans and jsonlite, and a few minutes.
suppressMessages({library(ordinal); library(emmeans); library(jsonlite)})
folder <- "tests/r/expected"
save <- function(x, name) {
  write_json(x, file.path(folder, paste0(name, ".json")), auto_unbox = TRUE, digits = 8, na = "null")
}
design <- function(seed, people, ...) {
  set.seed(seed)
  expand.grid(..., participant = sprintf("p%02d", 1:people))
}
by <- function(sd, ...) {
  group <- interaction(..., drop = TRUE)
  rnorm(nlevels(group), sd = sd)[group]
}
rated <- function(d, latent, points = 5) {
  transform(d, rating = findInterval(latent + rlogis(nrow(d)), seq(-2.2, 2.2, length.out = points - 1) * (points > 2)) + 1)
}
pairs_of <- function(found) with(summary(found, infer = TRUE), data.frame(
  estimate, se = SE, p = p.value, low = asymp.LCL, high = asymp.UCL))

analyse <- function(name, d, factors, random, covariates = character()) {
  write.csv(d, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
  d$rating <- ordered(d$rating)
  model <- function(labels, ...) {
    formula <- reformulate(c("1", labels, sprintf("(%s)", random)), "rating")
    do.call("clmm", list(formula, data = d, control = clmm.control(gradTol = 1e-6, iter.max = 1000, eval.max = 2000), ...))
  }
  labels <- c(attr(terms(reformulate(paste(factors, collapse = "*"))), "term.labels"), covariates)
  parts <- strsplit(labels, ":")
  full <- model(labels)
  tests <- lapply(seq_along(labels), function(i) {
    others <- labels[!vapply(parts, function(part) all(parts[[i]] %in% part), TRUE)]
    small <- model(others, Hess = FALSE)
    large <- if (length(others) + 1 == length(labels)) full else model(c(others, labels[i]), Hess = FALSE)
    chisq <- 2 * (large$logLik - small$logLik)
    df <- length(large$beta) - length(small$beta)
    list(term = labels[i], chisq = chisq, df = df, p = pchisq(chisq, df, lower.tail = FALSE))
  })
  spreads <- do.call(rbind, Map(function(group, root) {
    v <- tcrossprod(root)
    data.frame(group, term = rownames(root), sd = sqrt(diag(v)), correlation = c(NA, cov2cor(v)[-1, 1]), row.names = NULL)
  }, names(full$gfList)[attr(full$gfList, "assign")], full$ST, USE.NAMES = FALSE))
  table <- coef(summary(full))
  grid <- emmeans(full, factors)
  first <- suppressMessages(emmeans(full, factors[1]))
  save(list(
    factors = I(factors), covariates = I(covariates), random = I(random), log_likelihood = full$logLik,
    random_effects = spreads, deviance = tests,
    coefficients = data.frame(term = rownames(table), estimate = unname(table[, 1]), se = unname(table[, 2])),
    cells = with(summary(grid), data.frame(estimate = emmean, se = SE)), contrasts = pairs_of(pairs(grid)),
    averaged = with(summary(first), data.frame(estimate = emmean, se = SE)),
    against_the_second = pairs_of(contrast(first, "trt.vs.ctrl", ref = 2))
  ), name)
}

d <- design(11, 45, trial = 1:5, topic = c("bail", "hiring", "loans"))
d <- rated(d, with(d, by(1, participant) + by(1.1, participant, topic) + 0.4 * as.integer(topic) - 0.8))
analyse("three_slopes", d[-1], "topic", "1 + topic | participant")

d <- design(12, 30, trial = 1:3, topic = c("bail", "hiring", "loans", "triage"))
d$site <- factor(c("north", "south")[as.integer(d$participant) %% 2 + 1])
d <- rated(d, with(d, by(0.9, participant) + by(1.4, participant, topic) + by(0.6, topic, site)))
analyse("nested_topics", d[runif(nrow(d)) > 0.15, -1], c("topic", "site"), c("1 | participant", "1 | participant:topic"))

d <- design(13, 36, stake = 1:7, decider = c("algorithm", "human"))
d$age <- round(rnorm(36, 45, 12))[d$participant]
d <- rated(d, with(d, by(1, participant) + (by(0.35, participant) - 0.2) * (stake - 4) + 0.03 * (age - 45)))
analyse("covariate_slope", d, "decider", "1 + stake | participant", c("stake", "age"))

d <- design(14, 24, vignette = sprintf("v%02d", 1:14), decider = c("algorithm", "human"))
d <- rated(d, with(d, by(0.8, participant) + by(0.8, vignette) + by(0.7, vignette, decider) + by(0.7, participant, decider)), 2)
analyse("both_slopes_yes_or_no", d, "decider", c("1 + decider | participant", "1 + decider | vignette"))

d <- design(15, 8, vignette = sprintf("v%02d", 1:90))
d$version <- factor(c("long", "plain", "short")[as.integer(d$vignette) %% 3 + 1])
d <- rated(d, with(d, by(0.8, participant) + by(1.2, vignette) + 0.5 * (version == "plain")), 7)
analyse("many_items", d[runif(nrow(d)) > 0.4, ], "version", c("1 | participant", "1 | vignette"))

# Proportional odds, where one topic divides people more than the others do.
d <- design(16, 40, trial = 1:3, topic = c("bail", "hiring", "loans"))
d <- rated(d, with(d, by(1, participant) + rnorm(nrow(d), sd = 2 * (topic == "bail"))), 4)[-1]
write.csv(d, file.path(folder, "divisive.csv"), row.names = FALSE, quote = FALSE)
d$rating <- ordered(d$rating)
shifted <- clmm2(rating ~ topic, random = participant, data = d)
free <- clmm2(rating ~ 1, nominal = ~topic, random = participant, data = d)
save(list(chisq = 2 * (free$logLik - shifted$logLik), df = free$edf - shifted$edf), "divisive")
