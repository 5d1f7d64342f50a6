# Prints the median processor seconds and the log-likelihood of the whole linear analysis of the slider study.
# Reading the file, loading the packages and a first round are not timed. Argument: the file.
suppressMessages({library(lmerTest); library(emmeans)})
d <- read.csv(commandArgs(trailingOnly = TRUE)[1], stringsAsFactors = TRUE)
analyse <- function() {
  fit <- lmer(rating ~ decider * stakes + (1 + decider | participant) + (1 | vignette), d)
  anova(fit, type = 2)
  summary(fit)
  means <- emmeans(fit, c("decider", "stakes"), lmer.df = "satterthwaite")
  summary(means)
  summary(pairs(means), infer = TRUE)
  fit
}
fit <- analyse()
seconds <- replicate(5, sum(system.time(analyse())[c("user.self", "sys.self")]))
cat(median(seconds), format(as.numeric(logLik(fit)), digits = 12))
