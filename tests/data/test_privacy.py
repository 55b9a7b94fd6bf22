import asyncio
import runpy

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from mlviz.data.limits import MOST_BYTES
from mlviz.scenes import topic_named
from mlviz.ui.runs import shareable
from tools.driver import ROOT


async def uploaded(content):
    async def body():
        yield b'--cut\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield content + b"\r\n--cut--\r\n"

    headers = Headers({"content-type": "multipart/form-data; boundary=cut"})
    return (await MultiPartParser(headers, body()).parse())["f"]


def test_the_app_keeps_the_largest_upload_off_the_disk():
    runpy.run_path(str(ROOT / "app.py"))
    with asyncio.run(uploaded(b"1" * MOST_BYTES)).file as file:
        assert file.name is None  # one that has moved to the disk has a name or a descriptor


def test_no_scene_with_a_visitors_rows_is_shared():
    topic = topic_named("kernels")
    (lines,) = (n for n, control in topic.settings.controls().items() if control.kind == "lines")
    assert shareable(topic.read("view=strings"))
    for query in (f"{lines}=spam, win", "dataset=file", "edits=clear", "pin=edits%3Dclear"):
        assert not shareable(topic.read(f"view=strings&{query}")), query
