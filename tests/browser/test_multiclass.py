"""The probe shares its panel with points that can be edited."""

from urllib.parse import parse_qs, urlparse


def test_dragging_the_probe_moves_it_and_adds_no_point(screen):
    screen.open("multiclass?probe=0,0")
    with screen.new_scene():
        screen.drag(screen.pixel(0, 0, 0), screen.pixel(0, 1, -0.5))
    screen.page.wait_for_url(lambda url: "probe=0%2C0" not in url and "probe=0,0" not in url)
    query = parse_qs(urlparse(screen.page.url).query)
    assert 0 < float(query["probe"][0].split(",")[0]) < 1.1 and "edits" not in query
