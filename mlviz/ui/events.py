"""What the player's events mean: edits, actions, fixes, pinning and exports."""

from typing import Any

import numpy as np

from mlviz.data import edits
from mlviz.errors import InputError
from mlviz.live import links
from mlviz.player.scene import Panel
from mlviz.settings import loading
from mlviz.ui import downloads
from mlviz.ui.state import Page


def handle(page: Page, event: dict[str, Any]) -> None:
    who, s = page.visitor, page.settings
    who.answered, page.touched = event["id"], True
    if who.shown is None:
        return
    scene, done = who.shown.scene, event.get("done", True)
    panel = (
        scene.panels[event["panel"]] if 0 <= event.get("panel", -1) < len(scene.panels) else None
    )
    match event["type"]:
        case "add" if panel and panel.editable:
            page.change(
                {"edits": edits.extend(s.edits, "add", *_place(panel, event), _code(page, event))}
            )
        case "move" if panel and panel.editable:
            if not who.gesture or who.gesture[0] != event["gesture"]:
                who.gesture = (event["gesture"], s.edits)  # a whole drag is one edit
            moved = edits.extend(who.gesture[1], "move", event["row"], *_place(panel, event))
            page.change({"edits": moved}, in_address=done)
            who.dragging_at = None if done else event["step"]
        case "remove":
            page.change({"edits": edits.extend(s.edits, "remove", event["row"])})
        case "clear":
            page.change({"edits": edits.extend(s.edits, "clear")})
        case "undo":
            page.change({"edits": edits.undo(s.edits)})
        case "act" if panel and panel.action:
            outcome = panel.action.apply(event["x"], event["y"], event["handle"])
            if isinstance(outcome, str):
                who.leaving = outcome
            else:
                page.change(outcome, in_address=done)
        case "fix" if scene.notice and event["index"] < len(scene.notice.fixes):
            page.change(scene.notice.fixes[event["index"]].changes)
        case "pin" if s.pin or not who.shown.refused:
            page.change({"pin": "" if s.pin else links.query_of(s)})
        case "export":
            try:
                who.download = downloads.make(page, event)
            except InputError as error:
                page.problems = [str(error)]


def _place(panel: Panel, event: dict[str, Any]) -> tuple[float, float]:
    x, y = (np.ptp(axis.range) for axis in (panel.x, panel.y))
    return edits.snap(event["x"], x), edits.snap(event["y"], y)


def _code(page: Page, event: dict[str, Any]) -> int:
    """The chosen class, as the data's source numbers it."""
    task = page.topic.views[page.settings.view].task_for(page.settings)
    codes = loading.edited(page.settings, task, page.table).codes if task else ()
    return codes[int(event["group"])] if codes else 0
