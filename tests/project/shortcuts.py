"""Quick ways to train and to change a project, for tests in which the details do not matter."""

BRIEF = {"steps": 10}
BRIEFLY = {"steps": 30, "warm_steps": 10}
"""Settings of `quick`, for tests in which the model's quality is not the point."""


def label_a_second(project, annotator=None):
    """Label the first second of P1_S1 as low, where the small project has it as high."""
    project.label("P1_S1", "engagement", 0, 1, "low", annotator=annotator)
