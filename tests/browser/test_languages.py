"""The app follows the browser's language, until a link or the switch names another."""

from playwright.sync_api import expect


def speaks(screen, code, title):
    """Streamlit's frame and the player are both in this language."""
    page = screen.page
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    expect(page.locator("html")).to_have_attribute("lang", code)
    expect(page.get_by_test_id("stHeader")).to_contain_text({"en": "Topics", "zh": "主题"}[code])
    expect(screen.ready().player).to_contain_text({"en": "Export", "zh": "导出"}[code])


def switch(screen, name):
    screen.page.get_by_role("button", name=name, exact=True).click()


def test_the_browsers_language_and_the_switch(visit):
    screen = visit(locale="zh-CN").open("svm")
    page = screen.page
    speaks(screen, "zh", "支持向量机")
    assert screen.set("c", "２．５").given() == {"c": "2.5"}

    switch(screen, "English")
    speaks(screen, "en", "Support vector machine")
    assert screen.given() == {"c": "2.5", "lang": "en"}
    speaks(screen.go("kernels"), "en", "Kernels")
    page.reload()
    speaks(screen, "en", "Kernels")

    switch(screen, "中文")
    speaks(screen, "zh", "核函数")
    page.get_by_test_id("stHeader").get_by_text("mlviz").filter(visible=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("看机器学习如何运转")
    switch(screen, "English")
    page.locator(".cards a[data-page=perceptron]").click()
    speaks(screen, "en", "Perceptron")


def test_a_link_outranks_the_browser(visit):
    speaks(visit(locale="en-GB").open("svm?lang=zh"), "zh", "支持向量机")
    speaks(visit(locale="fr-FR").open("svm"), "en", "Support vector machine")
