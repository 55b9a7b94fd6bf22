import re

from playwright.sync_api import expect


def test_a_landmark_is_placed_and_the_probe_dragged_onto_it(screen):
    screen.open("kernels?landmarks=-3,0,1&probe=0,-2&sigma=0.5")
    expect(screen.part("caption")).to_contain_text("negative")
    with screen.new_scene():
        screen.page.mouse.click(*screen.pixel(0, 2, 1))
    expect(screen.page).to_have_url(re.compile(r"landmarks=-3(,|%2C)0(,|%2C)1(,|%2C)[12]"))
    screen.drag(screen.pixel(0, 0, -2), screen.pixel(0, 2, 1))
    expect(screen.part("caption")).to_contain_text("1 × 1.00 = 0.5. That is above 0")
