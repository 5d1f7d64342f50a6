from fairdash.classification.elicitation import QUESTIONS
from fairdash.studies.wording.notions import STORIES
from fairdash.ui.quiz.asking import ask, current_quiz, explanations, introduction
from fairdash.ui.quiz.result import result
from fairdash.ui.shell import controls
from fairdash.ui.shell.frame import page

with page("Quiz", "Which fairness is yours?"):
    quiz = current_quiz()
    scenario = controls.setting("scenario", list(STORIES))
    if quiz is None:
        introduction()
    elif len(quiz.history) == QUESTIONS or (quiz.history and controls.is_on("done")):
        result(quiz, scenario, explanations(len(quiz.history)))
    else:
        ask(quiz, STORIES[scenario])
