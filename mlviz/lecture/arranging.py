"""Blocks -> slides: which words go with which scene, and which of them are an answer."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mlviz.lecture.blocks import Block


@dataclass
class Arranged:
    """The blocks of one slide."""

    heading: str
    words: list[Block] = field(default_factory=list)
    scene: Block | None = None
    after: list[Block] = field(default_factory=list)  # under a question, the answer
    asks: bool = False

    def show_all_so_far(self) -> None:
        self.words += self.after
        self.after = []


def arrange(blocks: list[Block]) -> list[Arranged]:
    """Start a slide at each heading and rule, and at each further scene or question."""
    slides = []
    for heading, section in _sections(blocks):
        slides += _slides_of(heading, section)
    return slides


def _sections(blocks: list[Block]) -> Iterator[tuple[str, list[Block]]]:
    """Yield the blocks between two headings or rules, with their heading."""
    heading = ""
    section: list[Block] = []
    for block in blocks:
        if block.kind in ("heading", "rule"):
            yield heading, section
            heading = block.html if block.kind == "heading" else ""
            section = []
        else:
            section.append(block)
    yield heading, section


def _slides_of(heading: str, section: list[Block]) -> list[Arranged]:
    order = [block.kind for block in section if block.kind != "words"]
    questions_follow_scenes = order[:1] == ["scene"] and order[-1] == "question"
    scenes_to_come = order.count("scene")
    slides = [Arranged(heading)]
    for block in section:
        slide = slides[-1]
        if block.kind == "scene":
            scenes_to_come -= 1
            if slide.scene:
                slides.append(slide := _slide_after(slide))
            slide.show_all_so_far()
            slide.scene = block
            slide.asks = slide.asks or _has_question(block)
        elif block.kind == "question":
            is_for_next_scene = scenes_to_come > 0 and not questions_follow_scenes
            is_answered = slide.asks and any(earlier.html for earlier in slide.after)
            if is_answered or (slide.scene and is_for_next_scene):
                slides.append(slide := _slide_after(slide))
            slide.show_all_so_far()
            slide.words.append(block)
            slide.asks = True
        elif slide.scene or slide.asks:
            slide.after.append(block)
        else:
            slide.words.append(block)
    return slides


def _slide_after(slide: Arranged) -> Arranged:
    """Start a slide with the words that lead up to it. An answer stays with its question."""
    kept = 0
    for count, block in enumerate(slide.after, 1):
        is_answer = slide.asks and not block.introduces_scene
        is_note_on_scene = kept == count - 1 and not block.html
        if is_answer or is_note_on_scene:
            kept = count
    following = Arranged(slide.heading, slide.after[kept:])
    del slide.after[kept:]
    return following


def _has_question(scene: Block) -> bool:
    return any(block.kind == "question" for column in scene.columns for block in column.blocks)
