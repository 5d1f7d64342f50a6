"""The Quiz page: works out which notion of fairness fits a visitor's answers."""

from fairdash.ui.quiz import state
from fairdash.ui.quiz.asking import ask, introduction
from fairdash.ui.quiz.result import result
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import page
from fairdash.wording.stories import STORIES

with page("Quiz", "Which fairness is yours?"):
    attempt = state.current()
    scenario = controls.setting("scenario", list(STORIES))
    if attempt is None:
        introduction()
    elif attempt.is_over:
        result(attempt, scenario)
    else:
        ask(attempt, STORIES[scenario])
