"""Makes plain `voila` stream the videos of Body Language Workbench, which installed this file.

Put settings of your own in voila.json, as installing the workbench again replaces this file.
"""

from traitlets.config import Application

from workbench_jupyter import add_to_voila

# Voila's extension for a Jupyter server reads this file too, and that server has the route already.
if Application.initialized() and Application.instance().name == "voila":
    add_to_voila(Application.instance())
