"""The desk's messages, each with the buttons that answer it."""

from collections.abc import Mapping
from typing import Any

from balance.apps.desk.draft_files import KeptDraft
from balance.apps.desk.entries import Parts
from balance.apps.desk.retuning import Proposal
from balance.design.numbers import plural

Order = Mapping[str, Any]

_DISMISS = {"do": "dismiss"}


def message(text: str, tone: str = "") -> Parts:
    return {"tone": tone, "text": text, "buttons": [["Close", _DISMISS]]}


def question(text: str, answers: Mapping[str, Order]) -> Parts:
    return {"tone": "ask", "text": text, "buttons": [*answers.items(), ["Cancel", _DISMISS]]}


def before_saving_without(proposal: Proposal, save: Order) -> Parts:
    """Asks what to do about a re-tune that has not been applied."""
    without = {"Save without it": {**save, "retune": "skip"}}
    if proposal.can_apply:
        applying = {"Apply and save": {**save, "retune": "apply"}}
        return question("Not saved yet: the re-tune is only a preview.", applying | without)
    state = "is out of date" if proposal.outdated else "is still running"
    return question(f"Not saved yet: the re-tune {state}, and has not been applied.", without)


def offer(drafts: list[KeptDraft]) -> Parts:
    """Offers the newest of the drafts that other desks have left."""
    if not drafts:
        return {}
    (file, written, snapshot), *older = drafts
    text = f"A draft from {written:%d %b, %H:%M} was kept: {snapshot.summary()}."
    if snapshot.saved_as:
        text += f' Its edits were saved as "{snapshot.saved_as}".'
    if older:
        text += f" After it: {plural(len(older), 'older draft')}."
    buttons = [
        ["Restore draft", {"do": "restore", "draft": file.name}],
        ["Delete draft", {"do": "delete", "draft": file.name}],
    ]
    return {"tone": "ask", "text": text, "buttons": buttons}
