"""What the browser does with the event function, without a browser."""

import json
import zlib

from mlviz.live import links
from mlviz.live.answer import answer
from mlviz.live.visitor import Visitor


def split(reply):
    end = 4 + int.from_bytes(reply[:4], "little")
    return json.loads(reply[4:end]), reply[end:]


class Tab:
    def __init__(self, link, visitor=None):
        self.visitor, self.memory, self.link, self.earlier = visitor or Visitor(), {}, link, []
        self.send("open")

    def send(self, type, at=None, done=True, draft=False, **event):
        request = {"id": 1, "link": self.link, "memory": self.memory, "at": at, "done": done}
        request |= {"draft": draft, "event": {"type": type, **event}}
        reply = answer(json.dumps(request), self.visitor)
        self.reply, self.body = split(reply)
        assert "error" not in self.reply, self.reply
        if "file" in self.reply:
            return self
        self.scene = split(zlib.decompress(self.body))[0]
        if type != "open" and self.reply["link"] != self.link:
            self.earlier.append((self.link, self.memory))
        self.link, self.memory = self.reply["link"], self.reply["memory"]
        return self

    def complete(self):
        """The whole scene, after a draft."""
        request = {"id": 1, "link": self.link, "memory": self.memory, "event": {"type": "complete"}}
        _, body = split(answer(json.dumps(request), self.visitor))
        return split(zlib.decompress(body))[0]

    def set(self, at=None, **changes):
        return self.send("set", at, changes={k: str(v) for k, v in changes.items()})

    def choose(self, type, name):
        return self.send(type, name=name)

    def go(self, page):
        self.link = page
        return self.send("arrive")

    def undo(self):
        self.link, self.memory = self.earlier.pop()
        return self.send("open")

    def upload(self, name, text, typed=False, **more):
        return self.send(**self.visitor.add(name, text.encode(), typed), **more)

    def add(self, x, y, group=0):
        panel = next(k for k, panel in enumerate(self.scene["panels"]) if panel["editable"])
        return self.send("add", panel=panel, x=x, y=y, group=group)

    def take(self, label):
        offers = [offer for note in self.reply["notes"] for offer in note["offers"]]
        return self.send(**next(offer["event"] for offer in offers if label in offer["label"]))

    def control(self, name):
        return next((each for each in self.reply["controls"] if each["name"] == name), None)

    @property
    def settings(self):
        return links.parse(self.reply["share"])[1]

    @property
    def said(self):
        return " ".join([*(note["text"] for note in self.reply["notes"]), self.scene["lead"]])

    @property
    def refused(self):
        return self.scene["captions"] == [""]
