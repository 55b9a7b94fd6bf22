"""Every view and preset, run by the very runtime that an export carries."""

import json
import re
from pathlib import Path

import pytest

from mlviz.hosts import archives, explaining, node, runtime
from mlviz.live import downloads
from mlviz.live.answer import answer
from mlviz.live.visitor import Visitor
from mlviz.scenes import TITLES, topic_named
from tests.hosts.outcome import outcome

VIEWS = [f"{page}?view={view}" for page in TITLES for view in topic_named(page).views]
PRESETS = [f"{page}?{each.query}" for page in TITLES for each in topic_named(page).presets]
TOO_LONG = "neural-network?layers=8,8,8&size=2000&batch_size=2000&steps=30000"
# Networks train in single precision, whose last digit hundreds of steps blow up. Their numbers
# are compared after 25.
SHORT = {
    link: re.sub(r"&steps=\d+", "", link) + "&steps=25"
    for link in [*VIEWS, *PRESETS]
    if link.startswith("neural-network")
}
LINKS = list(dict.fromkeys([*VIEWS, *PRESETS, *SHORT.values()]))
SCRIPT = """
import io, json, os, zipfile
from compression import zstd

given = zipfile.ZipFile("/input")
for name in ("libraries.zst", "mlviz.zst", "classes.zst"):
    whole = io.BytesIO(zstd.decompress(given.read(name)))
    for path, size in json.loads(whole.read(int.from_bytes(whole.read(4), "little"))):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(whole.read(size))
with open("/tables.json", "w") as file:
    file.write("[{}]")

import quick_classes

quick_classes.install()
stored = set(quick_classes.compiled)

from mlviz.hosts import worker

worker.start("svm")
compiled_at_start = len(set(quick_classes.compiled) - stored)
exec(given.read("outcome.py"))
respond = lambda text: worker.respond(text, 0, lambda progress: None)
found = {link: outcome(link, respond) for link in json.loads(given.read("links"))}
found |= {page: faults(page, respond) for page in mlviz.scenes.TITLES}
found["classes"] = [len(stored), compiled_at_start]
with open("/output", "w") as file:
    json.dump(found, file)
"""


@pytest.fixture(scope="module")
def in_pyodide():
    files = {k: v for part in runtime.parts().values() for k, v in archives.unpacked(part).items()}
    given = {name: files.pop(name) for name in ("libraries.zst", "mlviz.zst", "classes.zst")}
    given["outcome.py"] = Path(__file__).with_name("outcome.py").read_bytes()
    given["links"] = json.dumps([*LINKS, TOO_LONG]).encode()
    return json.loads(node.run(SCRIPT, archives.zipped(given), files))


def differences(ours, theirs, rounding, where=""):
    if where.endswith("seconds"):
        return []
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        return [
            d
            for key in ours
            for d in differences(ours[key], theirs[key], rounding, f"{where}/{key}")
        ]
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        pairs = enumerate(zip(ours, theirs, strict=True))
        return [d for k, pair in pairs for d in differences(*pair, rounding, f"{where}/{k}")][:2]
    if isinstance(ours, float):
        ours = pytest.approx(ours, rel=1e-6, abs=rounding, nan_ok=True)
    return [] if ours == theirs else [f"{where}: {str(ours)[:150]} but {str(theirs)[:150]}"]


@pytest.mark.parametrize("link", LINKS)
def test_the_browser_gets_the_native_results(link, in_pyodide, monkeypatch):
    monkeypatch.setitem(downloads.ADDED, "explanation", explaining.export)
    native = json.loads(json.dumps(outcome(link, lambda text: answer(text, Visitor()))))
    assert "error" not in in_pyodide[link], in_pyodide[link]
    if SHORT.get(link, link) != link:
        native["result"] = in_pyodide[link]["result"]
    assert not differences(native, in_pyodide[link], 1e-5 if "neural" in link else 1e-8)


@pytest.mark.parametrize("page", TITLES)
def test_every_kind_of_event_is_answered(page, in_pyodide):
    assert in_pyodide[page] == []


def test_no_dataclass_is_compiled_as_python_starts(in_pyodide):
    stored, compiled_at_start = in_pyodide["classes"]
    assert stored > 100 and compiled_at_start == 0


def test_the_limit_on_work_is_lower_there(in_pyodide):
    assert "the limit is 2,500,000,000" in in_pyodide[TOO_LONG]["error"]
