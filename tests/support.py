"""What many tests need."""

import re
from dataclasses import fields

import numpy as np

import mlviz
from mlviz.live import links
from mlviz.player import export
from mlviz.player.encoding import encode
from mlviz.player.marks import Each
from mlviz.scenes import topic_named
from mlviz.settings import loading


def preset_link(page, name):
    (query,) = (preset.query for preset in topic_named(page).presets if preset.name == name)
    return f"{page}?{query}"


def preset(page, name):
    return mlviz.run(preset_link(page, name))


def data_of(link):
    """The Dataset that a link trains on."""
    topic, settings, _ = links.parse(link)
    return loading.load(settings, topic.views[settings.view].task_for(settings))


def numerical_gradient(cost, theta, epsilon=1e-6):
    nudges = epsilon * np.eye(len(theta))
    return np.array([(cost(theta + e) - cost(theta - e)) / (2 * epsilon) for e in nudges])


def mark(panel, label):
    """The one mark of a panel with this legend entry."""
    (found,) = (mark for mark in panel.marks if mark.label == label)
    return found


def at(value, frame):
    return value.frames[frame] if isinstance(value, Each) else value


def texts(value):
    """Every piece of text in a scene."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from texts(item)
    elif hasattr(value, "__dataclass_fields__"):
        for field in fields(value):
            yield from texts(getattr(value, field.name))


def check_scene(scene):
    """Assert what holds for any scene, and return its bytes."""
    frames = len(scene.timeline.values)
    assert len(scene.captions) == len(scene.timeline.labels) == frames
    assert (np.diff(scene.timeline.values) > 0).all()
    assert len({len(row) for row in scene.layout.split("/")}) == 1
    assert {int(c, 36) for c in scene.layout if c not in "./"} == set(range(len(scene.panels)))
    for panel in scene.panels:
        for axis in filter(None, (panel.x, panel.y, panel.z)):
            assert np.isfinite(axis.range).all() and axis.range[0] != axis.range[1], axis
            assert not axis.log or min(axis.range) > 0
        for mark in panel.marks:
            for field in fields(mark):
                value = getattr(mark, field.name)
                assert not isinstance(value, Each) or len(value.frames) == frames, field.name
    assert not [text for text in texts(scene) if re.search(r"\b(nan|inf)\b", text, re.I)]
    assert export.history_csv(scene)
    return encode(scene)
