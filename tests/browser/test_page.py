"""The explorer in real headless Chromium, against a real server."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from erstwhile.frontends.web.tokens import Tokens
from erstwhile.operations.review import pending_in
from notebook import billing_story
from quarrels import FILE

MARKUP = "<img src=x onerror=alert(1)>"
LINE = "<script>alert(2)</script> [go](javascript:alert(3)) <a href='javascript:alert(4)'>go</a>"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def propose(notes, *lines):
    for line in lines:
        notes.propose("write_note", "Ledger", "Facts", line)


def open_with_stopped_clock(page, address):
    """The test moves the page's time itself, so that a busy machine cannot stretch a double click."""
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.goto(address)


def click_after(page, milliseconds, target):
    """Unlike `target.click()`, it does not wait until the button takes clicks."""
    target.scroll_into_view_if_needed()
    page.clock.run_for(milliseconds)
    box = target.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_question_in_the_search_box_is_answered_with_links(notes, start, page):
    billing_story(notes).write({"Pay.md": "---\nvisibility: private\n---\nZebra Ltd owns the billing service."})
    page.goto(start()[1])
    page.get_by_role("combobox", name="Search").fill("who owns billing?")
    page.keyboard.press("Enter")
    answer = page.locator(".card", has=page.get_by_role("heading", name="Answer"))
    expect(answer.locator("li").first).to_contain_text("Billing service owned by Payments team from 1 Apr 2025")
    expect(page.get_by_text("took over the billing service")).to_have_count(1)
    expect(page.locator("main")).not_to_contain_text("Zebra")
    answer.get_by_role("link", name="meetings/2025-06-10 Sync.md:1").click()
    expect(page).to_have_url(re.compile("#/note.*line=1"))
    page.go_back()
    page.get_by_label("True on", exact=True).fill("2025-02-01")
    expect(answer.locator("li").first).to_contain_text("Billing service owned by Platform team")
    answer.locator(".statement").first.click()
    expect(page.locator("[data-predicate=owned_by] .holds .value")).to_have_text("Platform team")


def test_moving_either_clock_changes_the_owner_and_back_undoes_it(notes, start, page):
    billing_story(notes)
    page.goto(start()[1])
    expect(page.locator(".change").first).to_contain_text("Billing service owned by")
    page.keyboard.press("/")
    page.keyboard.type("bill")
    expect(page.get_by_role("option").first).to_have_text("Billing service")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    owner = page.locator("[data-predicate=owned_by] .holds .value")
    expect(owner).to_have_text("Payments team")

    page.get_by_label("True on", exact=True).fill("2025-04-01")
    expect(page.locator(".cursor")).to_have_text("1 Apr 2025")
    page.get_by_label("True on, slider").press("ArrowLeft")
    expect(owner).to_have_text("Platform team")
    expect(page).to_have_url(re.compile("as_of=2025-03-31"))
    page.reload()
    expect(owner).to_have_text("Platform team")
    button(page, "Reset “True on”").click()
    expect(owner).to_have_text("Payments team")
    page.get_by_label("As the notes stood on", exact=True).fill("2025-05-01")
    expect(page.locator(".bar .value")).to_have_text(["Platform team"])
    page.go_back()
    expect(owner).to_have_text("Payments team")

    page.locator(".bar").first.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".panel blockquote")).to_contain_text("took over the billing service on 1 April")
    expect(page.locator(".history")).to_contain_text("Platform team")
    expect(page.locator(".bar").nth(1)).to_be_focused()
    page.locator(".panel a.path").click()
    expect(page.locator(".note .marked")).to_contain_text("took over")

    page.get_by_role("link", name="Graph").click()
    joined, node = page.locator(".node:not(.absent, .centre) > title"), page.locator(".node[data-key='platform team']")
    expect(joined).to_have_text("Payments team")
    place = node.bounding_box()
    page.get_by_label("True on", exact=True).fill("2025-03-01")
    expect(joined).to_have_text("Platform team")
    expect(page.locator(".edge text")).to_have_text("owned by")
    assert node.bounding_box() == place


def test_decisions_and_an_approved_write_reach_the_vault(notes, start, page):
    billing_story(notes).write({"Ledger.md": "depends on:: [[billing svc]]"})
    propose(notes, "status:: paused")
    page.goto(start()[1] + "#/contradictions")
    expect(page.locator(".diff .added").last).to_contain_text("status:: paused")
    button(page, "Approve").click()
    expect(page.locator(".diff")).to_have_count(0)
    assert "status:: paused" in (notes.path / "Ledger.md").read_text()

    newer = page.get_by_role("group", name="Payments team")
    button(newer, "Took over on…").click()
    page.keyboard.type("soonish\n")
    expect(page.get_by_role("alert")).to_contain_text("is not a time that can be read")
    page.keyboard.press("Escape")
    button(newer, "Keep").click()
    page.keyboard.type("The page is behind.\n")
    expect(page.get_by_text("The notes agree.")).to_be_visible()
    assert re.search(r'keep current "Payments team".*because "The page is behind\."', (notes.path / FILE).read_text())

    button(page.get_by_role("group", name="Billing service"), "Merge into this name").click()
    button(page, "Write the decision").click()
    expect(page.get_by_text("No two names look like one.")).to_be_visible()
    assert 'merge "billing svc" into "Billing service"' in (notes.path / FILE).read_text()


@pytest.mark.parametrize("name", ["Approve", "Decline"])
def test_a_double_click_decides_one_waiting_write(name, notes, start, page):
    notes.write({"Ledger.md": "owner:: Ana"})
    propose(notes, "status:: paused", "budget:: 5")
    open_with_stopped_clock(page, start()[1] + "#/contradictions")
    click_after(page, 1000, button(page, name).first)
    expect(button(page, name)).to_have_count(1)
    click_after(page, 300, button(page, name))
    page.wait_for_timeout(1000)
    assert len(pending_in(notes.context).files()) == 1
    click_after(page, 1000, button(page, name))
    expect(page.locator(".diff")).to_have_count(0)
    assert pending_in(notes.context).files() == []


@pytest.mark.parametrize("name", ["Keep", "Merge into this name"])
def test_a_double_click_neither_confirms_a_decision_nor_starts_the_next(name, notes, start, page):
    notes.write({"Billing service.md": "owner:: [[Ana Ruiz]]", "Search service.md": "owner:: [[Ana Ruiz]]"})
    notes.write({"List.md": "[[Raj Patel]] owns [[Billing service]].\n\n[[Raj Patel]] owns [[Search service]]."})
    notes.write({"Ledger.md": "depends on:: [[billing svc]], [[search svc]]"})
    open_with_stopped_clock(page, start()[1] + "#/contradictions")
    expect(page.locator("article.dispute")).to_have_count(4)
    click_after(page, 1000, button(page, name).first)
    click_after(page, 300, button(page, "Write the decision"))
    page.wait_for_timeout(1000)
    assert not (notes.path / FILE).exists()
    click_after(page, 1000, button(page, "Write the decision"))
    expect(button(page, name)).to_have_count(2)
    click_after(page, 300, button(page, name).first)
    assert page.locator("form.decision").count() == 0


def test_with_a_token_the_page_says_where_waiting_writes_are_decided(notes, start, page):
    billing_story(notes)
    propose(notes, "status:: paused")
    process, base = start("serve", "--http")
    page.goto(f"{base}#/contradictions")
    page.get_by_label("Token").fill(re.search(r"ew_\S+", process.stderr.readline())[0])
    page.keyboard.press("Enter")
    expect(page.locator("[data-section=pending]")).to_contain_text("erstwhile review")
    expect(button(page, "Keep").first).to_be_enabled()
    expect(button(page, "Approve")).to_have_count(0)


def test_markup_in_notes_stays_text_and_no_view_is_wider_than_a_phone(notes, start, page):
    name, path = "javascript:alert(5)", "A&lt;b onload=x #1.md"
    fields = f"---\nowner: '{MARKUP}'\ntype: '{MARKUP}'\naliases: ['{name}']\ndepends on: {'long' * 15}\n---\n"
    table = f"| Service | Owner |\n|---|---|\n| [[{name}]] | Raj <b onclick=alert(6)>Patel</b> |\n"
    notes.write({path: fields, "Catalogue.md": table, "2025-03-01.md": f"[[{name}]] stalled: {LINE}"})
    page.set_viewport_size({"width": 360, "height": 700})
    base, (fact, *_) = start()[1], notes.facts(name, "owner")
    views = {
        "": "onload=x",
        f"entity?name={quote(name)}&fact={fact.id}": MARKUP,
        f"graph?name={quote(name)}": "onload=x",
        "contradictions": MARKUP,
        "search?q=stalled": LINE,
        "note?path=2025-03-01.md": LINE,
        f"entity?name={quote(LINE + '!')}": LINE,
        f"note?path={quote(MARKUP)}": MARKUP,
    }
    for view, text in views.items():
        page.goto(f"{base}#/{view}")
        page.reload()
        expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("main :is(img, script, b)")).to_have_count(0)
        expect(page.locator("main a:not([href^='#/'], [href^='vscode://file/'])")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, view
    parsed = "text => { try { document.body.innerHTML = text } catch (error) { return error.name } }"
    with page.context.new_page() as second:  # whose console may report the breach
        second.goto(base)
        assert second.evaluate(parsed, "<b>text</b>") == "TypeError"


def test_a_token_lets_a_browser_in_and_stays_out_of_addresses(notes, start, page):
    billing_story(notes)
    tokens, asked = Tokens(notes.path), []
    secret = tokens.create("phone", "read")[1]
    process, base = start("serve", "--http")
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{base}#/contradictions")
    page.get_by_label("Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    page.get_by_label("Token").fill(secret)
    page.keyboard.press("Enter")
    expect(page.get_by_text("This token may only read.")).to_be_visible()
    page.reload()
    expect(button(page, "Keep").first).to_be_disabled()
    assert secret not in "".join([*asked, page.url, page.content(), str(page.context.storage_state())])
    tokens.revoke("phone")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    process.kill()
    assert secret not in process.stderr.read()


def test_ui_opens_a_browser_with_a_key_that_then_leaves_the_address(notes, start, page, tmp_path, monkeypatch):
    billing_story(notes)
    opened = tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {opened}.part; mv {opened}.part {opened}' %s")
    root, _, key = start("ui")[1].partition("?key=")
    page.goto(f"{root}#/contradictions")
    expect(page.get_by_role("alert")).to_contain_text("does not have the explorer's key")
    for _ in range(300):
        page.wait_for_timeout(0 if opened.exists() else 100)
    address = opened.read_text().strip()
    assert key not in address
    for _ in range(2):  # the second time, it is spent and the browser has the key
        with page.context.new_page() as second:
            second.goto(address)
            expect(second.locator(".change").first).to_contain_text("Billing service")
            assert second.url == root
    expect(button(page, "Keep").first).to_be_enabled()


@pytest.mark.parametrize("is_lost", [False, True], ids=["late", "lost"])
def test_a_reload_before_the_key_is_confirmed_still_gets_in(notes, start, page, is_lost):
    billing_story(notes)
    base = start()[1]
    page.route("**/api/key", lambda route: is_lost and route.abort())
    with page.expect_request("**/api/key"):
        page.goto(base)
    if is_lost:
        expect(page.get_by_role("alert")).to_be_visible()
    page.route("**/api/key", lambda route: route.continue_())
    page.reload()
    expect(page.locator(".change").first).to_contain_text("Billing service")
    expect(page).to_have_url(base.partition("?")[0])


def test_a_new_vault_fills_in_and_a_stopped_server_is_named(notes, start, page):
    notes.put({"erstwhile.toml": "share_deleted = true"})
    process, base = start()
    page.emulate_media(color_scheme="dark")
    page.goto(base)
    expect(page.get_by_text("There are no notes to show yet.")).to_be_visible()
    expect(page.locator("body")).to_have_css("background-color", "rgb(19, 22, 23)")
    button(page, "Switch to the light theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 245, 241)")
    notes.put({"Atlas.md": "---\nowner: Ana Ruiz\n---\n"})
    expect(page.locator(".change")).to_contain_text("Atlas owned by Ana Ruiz")
    with page.context.new_page() as second:
        notes.put({"Draft.md": "A thought."})
        second.goto(f"{base}#/note?path=Draft.md")
        expect(second.locator(".note")).to_have_text("A thought.")
        notes.put({"Draft.md": None})
        expect(second.locator("main .notice")).to_contain_text("found deleted")
    process.terminate()
    process.wait(30)
    page.locator(".change a").click()
    expect(page.get_by_role("alert")).to_have_text("The server does not answer.")


def test_home_claims_no_more_than_it_knows_and_a_read_only_page_cannot_write(notes, start, page):
    billing_story(notes)
    base, rows = start("ui", "--no-browser", "--read-only")[1], page.locator(".status")

    def answer(name, **changes):
        page.route(f"**/api/{name}?*", lambda route: route.fulfill(json=route.fetch().json() | changes))
        page.reload()

    page.goto(base)
    expect(rows).to_contain_text("Up to date")
    decision = {"action": "keep", "target": notes.contradictions()[0].id, "choice": 1}
    root, _, key = base.partition("?key=")
    refusal = page.request.post(f"{root}api/resolve", data=decision, headers={"x-erstwhile-key": key})
    assert refusal.json()["message"] == "This server is read-only."
    assert not (notes.path / FILE).exists()
    answer("health", mirror={"in_step": False, "notes_behind": 0, "synced_at": None, "last_error": None})
    expect(rows).to_contain_text("needs a sync")
    answer("state", scope="work", notices=["Recent edits are missing."])
    expect(rows).to_contain_text("Not shown for one scope")
    expect(rows).to_contain_text("incomplete")
    page.unroute_all(behavior="ignoreErrors")


def test_a_fact_in_doubt_shows_the_line_that_was_not_understood(notes, start, page):
    notes.write({"daily/2025-01-10.md": "Ana Ruiz owns Atlas.", "daily/2025-05-10.md": "Atlas: the great hand-off."})
    page.goto(start()[1])
    page.get_by_role("link", name="Atlas").first.click()
    page.locator(".bar").first.click()
    expect(page.locator(".panel .notice")).to_contain_text("Atlas: the great hand-off.")
