# Compare the grade ranges twice: by each ranking's share rated fair, and by each person's mean.
average <- function(values, ...) tapply(values, list(..., d$grades), function(x) sum(x) / length(x))
cells <- na.omit(average(d$rating >= cut, interaction(d$scenario, d$advantage, sep = "|", lex.order = TRUE)))
people <- average(d$rating, d$participant)
ranges <- c("similar", "dissimilar")
show("The shares", data.frame(scenario = sub("[|].*", "", rownames(cells)),
                              advantage = sub(".*[|]", "", rownames(cells)), cells[, ranges, drop = FALSE]))
test <- function(counting, table, paired) {
  result <- rank_test(na.omit(table[, "similar"]), na.omit(table[, "dissimilar"]), paired)
  data.frame(counting, result[c("statistic", "p", "effect")])
}
show("The tests", rbind(test("rankings", cells, TRUE), test("people", people, FALSE)))
