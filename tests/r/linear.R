# Makes up hard studies with continuous answers, and writes lmerTest's analysis of each to
# tests/r/expected/linear/. It also fits slopes that differ by a factor with the ordinal package.
# Run from the top of the checkout: Rscript tests/r/linear.R
# Needs the R packages lmerTest, emmeans, ordinal and jsonlite.
suppressMessages({library(lmerTest); library(emmeans); library(ordinal); library(jsonlite)})
emm_options(lmer.df = "satterthwaite", msg.interaction = FALSE, msg.nesting = FALSE)
folder <- "tests/r/expected/linear"
dir.create(folder, showWarnings = FALSE)
tight <- lmerControl(optimizer = "bobyqa", optCtrl = list(rhoend = 1e-9))

by <- function(sd, ...) {
  group <- interaction(..., drop = TRUE)
  rnorm(nlevels(group), sd = sd)[group]
}
design <- function(seed, people, ...) {
  set.seed(seed)
  expand.grid(..., participant = sprintf("p%02d", seq_len(people)))
}
some <- function(d, share) d[runif(nrow(d)) < share, ]
save <- function(name, d, results) {
  write.csv(d, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
  write_json(results, file.path(folder, paste0(name, ".json")), auto_unbox = TRUE, digits = I(7), na = "null")
}
pairs_of <- function(contrasts) {
  with(summary(contrasts, infer = TRUE), data.frame(estimate, se = SE, df, p = p.value, low = lower.CL, high = upper.CL))
}

analyse <- function(name, d, latent, factors, random, covariates = character()) {
  d$rating <- round(50 + 10 * (latent + rnorm(nrow(d))), 2)
  fixed <- c(paste(factors, collapse = "*"), gsub(":", "*", covariates))
  fit_to <- function(d, random) {
    formula <- reformulate(c(fixed, sprintf("(%s)", random)), "rating")
    if (length(random)) suppressMessages(do.call(lmer, list(formula, d, control = tight))) else do.call(lm, list(formula, d))
  }
  fit <- fit_to(d, random)
  if (length(random)) {
    # lmerTest tests a factor where the covariate is zero, and fairdash at the covariate's mean.
    centred <- if (length(covariates)) fit_to(transform(d, raw = x, x = x - mean(x)), sub("x", "raw", random)) else fit
    tests <- suppressMessages(anova(centred, type = 2))
    terms <- data.frame(term = rownames(tests), f = tests$`F value`, df = tests$NumDF, df_residual = tests$DenDF, p = tests$`Pr(>F)`)
    sds <- subset(as.data.frame(VarCorr(fit)), is.na(var2))
    spread <- data.frame(group = sds$grp, sd = sds$sdcor)
  } else {
    # Each term is tested as the last one in, of those that do not contain it.
    labels <- attr(terms(fit), "term.labels")
    terms <- do.call(rbind, lapply(labels, function(term) {
      others <- Filter(function(other) !all(strsplit(term, ":")[[1]] %in% strsplit(other, ":")[[1]]), labels)
      gain <- anova(lm(reformulate(c("1", others), "rating"), d), lm(reformulate(c(others, term), "rating"), d))[2, ]
      f <- gain$`Sum of Sq` / gain$Df / sigma(fit)^2
      data.frame(term, f, df = gain$Df, df_residual = fit$df.residual, p = pf(f, gain$Df, fit$df.residual, lower.tail = FALSE))
    }))
    spread <- data.frame(group = "Residual", sd = sigma(fit))
  }
  means <- emmeans(fit, factors, nesting = NULL)
  rated <- !is.na(summary(means)$emmean)
  coefficients <- coef(summary(fit))
  results <- list(
    factors = I(factors), random = I(random), covariates = I(covariates),
    log_likelihood = as.numeric(logLik(fit, REML = TRUE)), terms = terms, random_effects = spread,
    coefficients = data.frame(term = rownames(coefficients), estimate = coefficients[, 1], se = coefficients[, 2], row.names = NULL),
    cells = with(summary(means), data.frame(estimate = emmean, se = SE, df, low = lower.CL, high = upper.CL)),
    # emmeans would count an empty cell in Tukey's family.
    contrasts = pairs_of(pairs(means[which(rated)], by = NULL))
  )
  if (all(rated)) results$against_first <- pairs_of(contrast(emmeans(fit, factors[1]), "trt.vs.ctrl"))
  for (covariate in grep(":", covariates, value = TRUE)) {
    trends <- summary(emtrends(fit, sub("x:", "", covariate), "x"))
    results$slopes <- rbind(results$slopes, with(trends, data.frame(estimate = x.trend, se = SE, low = lower.CL, high = upper.CL)))
  }
  save(name, d, results)
}
two <- c("a1", "a2")
three <- c("b1", "b2", "b3")

d <- some(design(1, 24, a = two, b = three), 0.65)
analyse("unbalanced", d, with(d, by(1, participant) + by(0.5, a, b)), c("b", "a"), "1 | participant")

d <- subset(some(design(2, 24, a = two, b = three), 0.85), a != "a2" | b != "b2")
analyse("empty_cell", d, with(d, by(1, participant) + by(0.5, a, b)), c("a", "b"), "1 | participant")

d <- some(transform(design(3, 20, a = two, b = three, again = 1:2), c = factor(paste0("c", as.integer(participant) %% 2))), 0.85)[-3]
analyse("three_factors", d, with(d, by(1, participant) + by(0.8, participant, b) + by(0.4, a, b, c)), c("b", "a", "c"),
        c("1 | participant", "1 | participant:b"))

d <- transform(some(design(4, 30, b = three), 0.9), x = round(45 + by(12, participant)))
analyse("covariate", d, with(d, by(1, participant) + 0.04 * (x - 45) + by(0.4, b)), "b", "1 | participant", "x")

d <- some(design(5, 25, b = three), 0.9)
analyse("zero_variance", d, with(d, by(0.4, b) + (as.integer(b) - 2) * by(1.5, participant)), "b", "1 | participant")

d <- some(design(6, 20, item = sprintf("i%d", 1:3), b = three), 0.9)
analyse("few_items", d, with(d, by(1, participant) + by(1, item) + by(0.7, item, b) + by(1, b)), "b",
        c("1 | participant", "1 | item", "1 | item:b"))

d <- transform(design(7, 16, item = 1:3, topic = sprintf("t%d", 1:6)), item = factor(paste0(topic, item)))
d <- some(transform(d, a = factor(two[1 + as.integer(topic) %% 2])), 0.8)
analyse("nested_items", d, with(d, by(1, participant) + by(1.2, topic) + by(0.7, item)), "a", c("1 | participant", "1 | topic", "1 | item"))

d <- some(design(8, 24, b = three, again = 1:4), 0.9)[-2]
analyse("correlated_slopes", d, with(d, by(1, participant) + by(1.2, participant, b) + by(0.5, b)), "b", "1 + b | participant")

d <- some(design(9, 24, a = two, b = three), 0.9)
d$x <- round(runif(nrow(d), 0, 10), 1)
analyse("slopes_by_factor", d, with(d, by(1, participant) + (x - 5) * (by(0.2, b) + by(0.2, participant) + 0.1)), c("a", "b"),
        c("1 | participant", "0 + x | participant"), c("x:a", "x:b"))

d <- design(10, 70)
d <- transform(d, a = factor(sample(two, 70, TRUE)), b = factor(sample(three, 70, TRUE)), x = round(rnorm(70, 40, 9)))
analyse("one_rating_each", d, with(d, by(0.5, a, b) + 0.03 * (x - 40)), c("b", "a"), character(), "x")

d <- some(design(11, 15, b = three), 0.9)
analyse("large_variance", d, with(d, by(200, participant) + by(1, b)), "b", "1 | participant")

# The ordinal model, with a slope for each level, and its Type II likelihood-ratio tests.
d <- some(design(12, 40, a = two, b = three), 0.9)
d$x <- sample(0:10, nrow(d), TRUE)
latent <- with(d, by(1, participant) + by(0.4, a, b) + (x - 5) * c(0, 0.2, 0.5)[b])
d$rating <- findInterval(latent + rlogis(nrow(d)), c(-2, -0.7, 0.7, 2)) + 1
ordinal_fit <- function(fixed) clmm(as.formula(paste("ordered(rating) ~", fixed, "+ (1 | participant)")), data = d)
fit <- ordinal_fit("a * b + b * x")
chisq <- function(larger, smaller) 2 * (ordinal_fit(larger)$logLik - ordinal_fit(smaller)$logLik)
coefficients <- coef(summary(fit))
save("ordinal_slopes", d, list(
  log_likelihood = fit$logLik,
  chisq = list(a = chisq("a + b * x", "b * x"), b = chisq("a + b + x", "a + x"), `a:b` = chisq("a * b + b * x", "a + b * x"),
               x = chisq("a * b + x", "a * b"), `b:x` = chisq("a * b + b * x", "a * b + x")),
  coefficients = data.frame(term = rownames(coefficients), estimate = coefficients[, 1], se = coefficients[, 2], row.names = NULL)
))
