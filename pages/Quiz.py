from fairdash.studies.two_papers.notions.wording import STORIES
from fairdash.ui.quiz import state
from fairdash.ui.quiz.asking import ask, introduction
from fairdash.ui.quiz.result import result
from fairdash.ui.widgets import controls
from fairdash.ui.widgets.frame import page

with page("Quiz", "Which fairness is yours?"):
    sitting = state.current()
    scenario = controls.setting("scenario", list(STORIES))
    if sitting is None:
        introduction()
    elif sitting.is_over:
        result(sitting, scenario)
    else:
        ask(sitting, STORIES[scenario])
