"""The quiz engine, beside the paper's formula evaluated plainly on every question.

The authors' own program has no licence to ship, so it is not the peer here.
"""

import sys

import numpy as np

from benchmarks.timing import at_most, median_seconds, peak_megabytes
from fairdash.classification import Elicitation
from fairdash.classification.questions import QuestionSpace, question_space
from fairdash.classification.simulation import simulate


def plain_choice(beliefs: list[float]) -> int:
    """Pick the best question by the paper's formula, evaluated on every question in turn."""
    likelihood = question_space().likelihood
    joints = (likelihood * beliefs, (1 - likelihood) * beliefs)
    return int(np.sum([(j**2).sum(axis=1) / j.sum(axis=1) for j in joints], axis=0).argmax())


def main() -> bool:
    built = median_seconds(lambda: QuestionSpace(error_rate=False), 5)
    answers = np.random.default_rng(1).choice(["A", "B"], 20).tolist()
    seconds = median_seconds(lambda: Elicitation(1, answers), 21) / len(answers)
    plain_seconds = median_seconds(lambda: plain_choice([0.4, 0.3, 0.2, 0.1]), 21)
    print(
        f"The plain formula takes {1000 * plain_seconds:.2f} ms, "
        f"{plain_seconds / seconds:.0f} times as long"
    )
    return all(
        [
            at_most("Seconds to build the question space", built, 0.5),
            at_most("Milliseconds to update and choose a question", 1000 * seconds, 1),
            at_most(
                "Seconds to simulate 1,000 a notion", median_seconds(lambda: simulate(1000), 3), 5
            ),
            at_most("Peak MB", peak_megabytes(), 500),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
