import asyncio
import runpy
import weakref

from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from mlviz.data.choice import Choice
from mlviz.data.limits import MOST_BYTES
from mlviz.data.own import OwnFile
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


def test_a_file_is_freed_with_all_that_was_read_from_it_as_soon_as_it_is_dropped():
    file = OwnFile("mine.csv", b"x,y\n1,2\n3,-4\n")
    held = [weakref.ref(each) for each in (file, file.dataset(Choice("regression")).X)]
    del file
    assert [each() for each in held] == [None, None]
