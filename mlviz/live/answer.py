"""The one function that answers every event, for every host. See docs/protocol.md."""

import re
import time
import traceback
from collections.abc import Callable
from dataclasses import replace

from pydantic import ValidationError

from mlviz.data.errors import Question, TooFew
from mlviz.errors import InputError, SettingError
from mlviz.learn.run import Tick
from mlviz.live import downloads, events, experiment, links, reply, runs, shelf, tables, tabs
from mlviz.live.request import Json, Request
from mlviz.live.runs import Shown
from mlviz.live.state import State, offer
from mlviz.live.target import offer_other_targets
from mlviz.live.visitor import Visitor
from mlviz.live.wording import label_of
from mlviz.models.in_sight import Sight
from mlviz.player.encoding import encode, with_header
from mlviz.player.veil import veiled
from mlviz.progress import Preview, taking_previews, watched_by
from mlviz.settings.common import DATA, OWN_FILE, PageSettings
from mlviz.words import say, sentences, speaking

MOST_CHARACTERS = 4_000_000
PATIENCE = 0.3  # seconds before a run shows its progress, and can be abandoned
REPORT_EVERY = 0.15
STARTS_AFRESH = ("open", "arrive", "view", "preset", "exercise")  # refused text leaves its box
CHANGES_SETTINGS = ("set", "fix", "data", "load")  # refused text is tried again


class Abandoned(BaseException):
    """Ends a run that is no longer wanted. No `except Exception` on the way can hold it up."""


def answer(
    text: str,
    visitor: Visitor,
    tell: Callable[[bytes], object] = lambda progress: None,
    superseded: Callable[[], bool] = lambda: False,
) -> bytes:
    """Reply to a request. A slow run calls `tell` with its progress.

    `superseded` is called often in any run, and says whether a newer request is waiting.
    """
    if len(text) > MOST_CHARACTERS:
        return _alone(
            _id_in(text), error=say("The request is larger than 4 MB, so it was refused.")
        )
    try:
        request = Request.model_validate_json(text)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))[:80] or "JSON"
        return _alone(_id_in(text), error=say("The request is malformed, at {where}.", where=where))
    try:
        with speaking(_language(request)):
            topic, _ = links.split(request.link)
            state = State(topic, {}, request.memory, visitor)
            previews: list[Preview] = []
            reporter = _reporter(state, request, tell, superseded, previews)
            with watched_by(reporter), taking_previews(previews):
                return _answer(state, request)
    except InputError as error:
        return _alone(request.id, error=str(error))
    except Abandoned:
        return _alone(request.id, abandoned=True)


def failure(text: str) -> bytes:
    """Make a host's reply while it handles an exception from `answer`, and print the exception."""
    traceback.print_exc()
    return _alone(_id_in(text), error=say("Something went wrong, and nothing was changed."))


def _id_in(text: str) -> float | None:
    """Find the id of a request that cannot be read, so that its sender still gets an answer."""
    found = re.search(r'"id":\s*(\d{1,15}(\.\d{1,20})?)', text)
    return float(found[1]) if found else None


def _alone(id: float | None, body: bytes = b"", **field: object) -> bytes:
    """Make a reply that leaves the state as it is."""
    return with_header({"id": id, **field}, body)


def _language(request: Request) -> str:
    """Give the language that the event or the link names, or else the browser's."""
    _, pairs = links.split(request.link)
    linked = dict(pairs).get("lang")
    if request.event.type == "arrive":
        linked = request.memory.lang
    wanted = request.event.changes.get("lang", linked) or request.language
    return str(wanted)


def _answer(state: State, request: Request) -> bytes:
    """Apply the event, and reply with the new state and its picture."""
    event = request.event
    if event.type not in STARTS_AFRESH:
        state.rejected = dict(state.page.refused)
    step = state.open(request.link)
    if event.type == "export":
        return _export(state, request)
    if event.type == "complete":
        whole = runs.current(state)
        return _alone(request.id, whole.payload, scene=whole.name)
    if event.type == "veiled":
        return _alone(request.id, encode(veiled(runs.current(state).scene)))
    if event.type == "open":
        s = state.settings
        waits_at = state.topic.exercise(s.exercise).step if s.exercise else None
        state.memory.step = step
        state.replay(waits_at if step is None else step)
    elif event.type != "arrive":
        shelf.keep(state)
    topic = state.topic
    before = state.given
    try:
        just_set = events.apply(state, request)
        if event.type in CHANGES_SETTINGS:
            events.retry_refused(state, set(state.rejected), _sight(state, request))
        shown = _mended(state, request, just_set)
    except SettingError as error:
        state.topic = topic
        state.given = before
        state.notes = []
        state.opening = None
        events.reject(state, event, error)
        shown = _mended(state, request, set())
    _remember(state)
    if shown.refusal:
        _ways_out(state, topic.read(before), shown.refusal)
    else:
        state.memory.step = None
        _findings(state, shown)
    body = b"" if shown.name == request.has else shown.payload
    return with_header(reply.header(state, request, shown), body)


def _mended(state: State, request: Request, just_set: set[str]) -> Shown:
    """Return the picture, once every setting that no longer fits is reset."""
    while True:
        try:
            return runs.shown_for(state, _sight(state, request))
        except InputError as error:
            if not isinstance(error, SettingError) or error.name in DATA:
                return runs.refused(state, error)
            if error.name in just_set:
                raise
            if error.name not in state.given:
                return runs.refused(state, error)
            _reset(state, error, of_a_link=request.event.type == "open")


def _sight(state: State, request: Request) -> Sight | None:
    """Return what a draft must show, or None if the whole scene is wanted at once."""
    if not request.draft or request.event.type in ("open", "arrive"):
        return None
    place = request.at
    if state.opening:
        place = state.opening["at"]
        if place is None:  # it is about to play from the start
            return None
    return Sight(place, held=not request.done)


def _reset(state: State, error: SettingError, of_a_link: bool) -> None:
    text = state.given[error.name]
    label = label_of(state.settings, error.name)
    if of_a_link:
        state.leave_out(text, error)
    else:
        state.keep_typed(error.name, text)
        reset = say("“{setting}” does not fit, so it is reset.", setting=label)
        state.note(sentences(reset, str(error)))
    state.drop(error.name)


def _remember(state: State) -> None:
    """Put in the memory all that must outlast this request."""
    shelf.keep(state)
    state.page.given = state.given
    state.page.refused = state.waiting_text()
    state.memory.lang = state.given.get("lang", "")


def _findings(state: State, shown: Shown) -> None:
    """Add the notes that go with a picture: on pinned runs, and on how the data was read."""
    if shown.unpinned:
        state.note(
            shown.unpinned, [{"label": say("Unpin all"), "event": {"type": "pin", "name": "clear"}}]
        )
    data = shown.setup.data
    for text in data.notes:
        offers = [each for each in data.offers if data.offered_by.get(each[0]) == text]
        state.note(text, [offer(*each) for each in offers], about_data=True)
    if targets := offer_other_targets(shown.setup.settings, state.task, state.visitor.files):
        text = say("Another column could be the target.")
        state.note(text, [offer(*each) for each in targets], about_data=True)


def _ways_out(state: State, before: PageSettings, refusal: InputError) -> None:
    """List the buttons under a refusal. None of them takes away what was drawn or typed."""
    s = state.settings
    offers: list[Json] = []
    if isinstance(refusal, Question):
        offers = [offer(*each) for each in refusal.offers]
    elif not isinstance(refusal, TooFew):
        last = dict(before) if type(before) is type(s) else {}
        changed = {name: value for name, value in last.items() if value != getattr(s, name)}
        if changed and not any(s.controls()[name].is_prose for name in changed):
            offers.append(offer(say("Go back"), changed))
        if s.dataset == OWN_FILE:
            for name in tables.other_targets(state, state.task) if state.task else ():
                offers.append(offer(say("Predict “{column}”", column=name[:40]), {"target": name}))
            example = {"type": "data", "name": state.usual.dataset}
            offers.append({"label": say("Use example data"), "event": example})
        elif not offers:
            offers.append(tabs.example_offer(s.view))
    if offers:
        state.note("", offers)


def _export(state: State, request: Request) -> bytes:
    events.take_timeline(state, request.at)
    link = links.address_of(state.topic, state.given)
    files = state.visitor.files
    name, content = downloads.make(
        request.event.model_dump(exclude_unset=True),
        link,
        lambda: replace(experiment.scene_of(link, files), opens_at=request.at),
        files,
    )
    return _alone(request.id, content, file=name)


def _reporter(
    state: State,
    request: Request,
    tell: Callable[[bytes], object],
    superseded: Callable[[], bool],
    previews: list[Preview],
) -> Tick:
    """Make the function that reports a slow run's progress.

    The first report brings the new link and controls, so that the next event builds on them.
    """
    due = time.monotonic() + PATIENCE
    told = request.event.type in ("export", "complete")

    def report(done: float) -> None:
        nonlocal due, told
        if superseded() and told and request.event.type != "export":
            raise Abandoned
        if time.monotonic() > due:
            header: Json = {"id": request.id}
            if not told:
                _remember(state)
                header = reply.header(state, request, None)
            so_far = b""
            if previews and request.event.type != "export":
                so_far = encode(previews.pop()())
            tell(with_header(header | {"progress": min(max(float(done), 0), 1)}, so_far))
            due = time.monotonic() + REPORT_EVERY
            told = True

    return report
