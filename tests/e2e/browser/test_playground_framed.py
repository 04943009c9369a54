"""The playground on a course site: in a frame, and under the site's own policy."""

import html

import pytest
from playground import PAGE, loaded
from playwright.sync_api import expect

NO_WORKERS = "worker-src 'none'"
FRAMES = {
    "sandboxed": '<iframe sandbox="allow-scripts" src="/playground.html" width=1200 height=700></iframe>',
    "low": '<iframe src="/playground.html#lesson=1&guess=4" height=400 style="margin: 3000px 0"></iframe>',
    "srcdoc": '<iframe srcdoc="SOURCE" width=1200 height=700></iframe>',
    "both": '<iframe sandbox="allow-scripts" srcdoc="SOURCE" width=1200 height=700></iframe>',
}


@pytest.fixture
def site(browser):
    """Opens the page on a mock site. No request leaves the browser."""
    source, errors = PAGE.read_text(encoding="utf-8"), []
    page = browser.new_page()
    page.on("pageerror", lambda error: errors.append(str(error)))

    def site(frame=None, policy=None, host="localhost"):
        def serve(route):
            is_outer = frame and not route.request.url.endswith("playground.html")
            body = FRAMES[frame].replace("SOURCE", html.escape(source)) if is_outer else source
            headers = {"Content-Security-Policy": policy} if policy else {}
            route.fulfill(body=body, headers={"Content-Type": "text/html; charset=utf-8", **headers})

        page.route("**/*", serve)
        page.goto(f"http://{host}/")
        return page.frame_locator("iframe") if frame else page

    yield site
    page.close()
    assert errors == []


@pytest.mark.parametrize(
    ("frame", "policy"),
    [(None, NO_WORKERS), ("srcdoc", None), ("srcdoc", NO_WORKERS), ("sandboxed", None), ("both", NO_WORKERS)],
)
def test_it_answers_and_teaches(site, frame, policy):
    page = loaded(site(frame, policy))
    page.get_by_label("Type a string").fill("hi")
    expect(page.locator(".answer")).to_contain_text("43 bytes")
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Start").click()
    page.get_by_label("Your answer").fill("4")
    page.get_by_label("Your answer").press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Right")
    page.get_by_role("link", name="All lessons").click()
    expect(page.locator(".lessons .right")).to_have_count(1)


@pytest.mark.parametrize(
    ("policy", "words"),
    [("script-src 'unsafe-inline'", "could not run here"), ("script-src 'none'", "scripts are disabled")],
)
def test_it_says_why_it_cannot_run(site, policy, words):
    expect(site(policy=policy).locator("#loading")).to_contain_text(words)


@pytest.mark.parametrize("frame", ["sandboxed", "both"])
def test_what_cannot_be_copied_or_saved_is_offered_for_manual_copying(site, frame):
    page = loaded(site(frame))
    buttons = {"Copy link": "#text=", "Copy command": "héllo", "Save slide": "<svg", "Save JSON": '"repr"'}
    for button, part in buttons.items():
        page.get_by_role("button", name=button).click()
        expect(page.locator("#manual-copy")).to_be_in_viewport()
        assert part in page.locator("#manual-copy").input_value() and page.locator("#done").inner_text()
        page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Worksheet").click()
    page.get_by_role("button", name="Print").click()
    expect(page.locator("#done")).to_contain_text("forbids printing")


def test_a_link_that_no_one_else_can_open_gets_a_warning(site, open_file):
    def is_warned(page):
        loaded(page).get_by_role("button", name="Copy link").click()
        expect(page.locator("#notice")).to_be_visible()
        return "only on this computer" in page.inner_text("#done")

    assert is_warned(open_file(PAGE)) and is_warned(site())
    assert not is_warned(site(host="course.test"))


def test_the_site_around_it_is_never_scrolled(site):
    page = loaded(site("low"))
    scrolled = "() => new Promise((done) => parent.requestAnimationFrame(() => done(parent.scrollY)))"
    assert page.locator("main").evaluate(scrolled) == 0
    page.locator("#explore").dispatch_event("click")
    page.locator("#workspace").wait_for()
    assert page.locator("main").evaluate("main => main.scrollTop") > 0
    assert page.locator("main").evaluate(scrolled) == 0
