"""Saying what a picture of the user's table predicts."""

from dataclasses import replace

from mlviz.data.classes import Rest, two_of
from mlviz.data.dataset import Dataset, Task
from mlviz.data.errors import Offers
from mlviz.data.names import quoted
from mlviz.data.own import Files
from mlviz.player.scene import Scene
from mlviz.settings import loading
from mlviz.settings.common import OWN_FILE, PageSettings
from mlviz.words import say, sentences


def with_target_named(scene: Scene, s: PageSettings, task: Task | None, data: Dataset) -> Scene:
    """Name the target above the picture, and in its first panel, which every export keeps."""
    if task is None or s.dataset != OWN_FILE or data.drawn or not data.has_labels:
        return scene
    if task == "any" and s.pairs_classes:
        data = two_of(data, s.positive, s.negative)
    if task == "unlabelled":
        sentence = say(
            "The labels in {column} are only for comparison.", column=quoted(data.target)
        )
    else:
        sentence = target_sentence(data)
    first, *others = scene.panels
    first = replace(first, note=sentences(sentence, first.note))
    lead = sentences(scene.lead, sentence)
    return replace(scene, panels=[first, *others], lead=lead, target_note=sentence)


def offer_other_targets(s: PageSettings, task: Task | None, files: Files) -> Offers:
    """Offer each other likely target of the user's table."""
    if task is None or task == "unlabelled" or s.dataset != OWN_FILE or s.file not in files:
        return ()
    known = files[s.file].outline(loading.choice_of(s, task))
    return tuple(
        (say("Predict “{column}”", column=name[:40]), {"target": name})
        for name in known.other_targets
    )


def target_sentence(data: Dataset) -> str:
    """Name the target and, where there are two classes, say which they are."""
    target = quoted(data.target)
    if len(data.classes) != 2:
        return say("The target is {target}.", target=target)
    negative, positive = data.classes
    if isinstance(negative, Rest):
        return say(
            "The target is {target}: {positive} against the rest.",
            target=target,
            positive=quoted(positive, 20),
        )
    return say(
        "The target is {target}: {positive} against {negative}.",
        target=target,
        positive=quoted(positive, 20),
        negative=quoted(negative, 20),
    )
