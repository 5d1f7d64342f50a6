# Makes up studies with few items, and writes lmerTest's analysis of each to tests/r/expected/.
# lmerTest takes the ratings as measurements, so only its t, F and degrees of freedom are kept.
# Run from the top of the checkout: Rscript tests/r/few_items.R
# Needs the R packages lmerTest, emmeans and jsonlite.
suppressMessages({library(lmerTest); library(emmeans); library(jsonlite)})
folder <- "tests/r/expected"
by <- function(sd, ...) {
  group <- interaction(..., drop = TRUE)
  rnorm(nlevels(group), sd = sd)[group]
}

analyse <- function(name, d, latent, random) {
  d$rating <- findInterval(latent + rlogis(nrow(d)), seq(-4.5, 4.5, length.out = 10)) + 1
  write.csv(d, file.path(folder, paste0(name, ".csv")), row.names = FALSE, quote = FALSE)
  fit <- suppressMessages(lmer(reformulate(c("condition", sprintf("(%s)", random)), "rating"), d))
  test <- anova(fit, type = 2)
  pairs <- summary(pairs(emmeans(fit, "condition", lmer.df = "satterthwaite")))
  write_json(list(f = test[["F value"]], df_residual = test$DenDF, p = test[["Pr(>F)"]],
                  contrasts = with(pairs, data.frame(t = t.ratio, df, p = p.value))),
             file.path(folder, paste0(name, ".json")), auto_unbox = TRUE, digits = 6)
}
design <- function(seed, levels) {
  set.seed(seed)
  expand.grid(vignette = sprintf("v%d", 1:4), condition = letters[seq_len(levels)], participant = sprintf("p%02d", 1:60))
}

d <- transform(design(21, 3), vignette = factor(paste0(vignette, condition)))
analyse("four_nested", d, with(d, by(1, participant) + by(0.8, vignette) + (condition == "a")),
        c("1 | participant", "1 | participant:condition", "1 | vignette"))

d <- design(22, 3)
analyse("four_crossed", d, with(d, by(1, participant) + by(1, vignette) + by(0.7, vignette, condition) + (condition == "a")),
        c("1 | participant", "1 | participant:condition", "1 | vignette", "1 | vignette:condition"))

d <- subset(design(23, 3), as.integer(participant) %% 3 + 1 == as.integer(condition))
analyse("four_between", d, with(d, by(1.2, participant) + by(1, vignette) + by(0.8, vignette, condition) + (condition == "a")),
        c("1 | participant", "1 | vignette", "1 | vignette:condition"))
