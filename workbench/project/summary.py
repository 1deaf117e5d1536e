"""Sums up a project for display in a notebook."""

from workbench import notebook_html
from workbench.errors import listing
from workbench.project.labelling.labels import current_spans
from workbench.project.plurals import counted
from workbench.project.storage.stores import Stores


def project_html(stores: Stores) -> str:
    """Return the project's totals, its attitudes and its first recordings, as HTML."""
    listings = list(stores.recordings.listings().values())
    minutes = sum(one.duration for one in listings) / 60
    people = counted(len({one.participant for one in listings}), "participant")
    totals = [f"It has {counted(len(listings), 'recording')} of {people}, {minutes:,.1f} minutes."]
    if any(one.metadata.get("simulated") is True for one in listings):
        totals.append("Some or all of the people are simulated.")
    attitudes = []
    for name, attitude in stores.attitudes.items():
        labelled = sum(span.end - span.start for span in current_spans(stores, name, None, None))
        titles = [model.title for model in reversed(stores.models.without_weights(name))]
        attitudes.append(
            [name, listing(attitude.values), f"{labelled / 60:.1f}", listing(titles, 3)]
        )
    recordings = [
        [one.name, one.metadata.get("participant", ""), listing(one.people), f"{one.duration:.0f}"]
        for one in listings
    ]
    return notebook_html.card(
        f"Project {stores.title}",
        notebook_html.paragraphs([" ".join(totals)]),
        notebook_html.table(["Attitude", "Values", "Minutes labelled", "Latest models"], attitudes),
        notebook_html.table(["Recording", "Participant", "People", "Seconds"], recordings, most=6),
    )
