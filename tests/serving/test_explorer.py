"""The routes behind the explorer's page, with their guards, in this process. `tests/browser` drives the page."""

import asyncio
import re
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
from starlette.applications import Starlette

import erstwhile.frontends.web.explorer
from erstwhile.core.writing.digest_marks import marked
from erstwhile.frontends.web.address import read_address
from erstwhile.frontends.web.app import explorer_app
from erstwhile.frontends.web.explorer.routes import Explorer
from erstwhile.frontends.web.guards import guarded
from erstwhile.frontends.web.tokens import LaunchKey, Tokens
from erstwhile.operations.jobs.background import BackgroundIndexer
from erstwhile.operations.review import pending_in
from notebook import billing_story
from quarrels import FILE, QUARRELS, quarrel

PAGE = Path(erstwhile.frontends.web.explorer.__file__).parent / "page"
BASE = "http://127.0.0.1:8766"


class Visitor:
    """Of `ui`, with its key, or of `serve --http`. `get` and `post` send the key, and `request` does not."""

    def __init__(self, vault, origins, http):
        self.indexer, address = BackgroundIndexer(vault.context), read_address(None, 0, (), origins)
        routes, self.key = Explorer(self.indexer, False).routes(), LaunchKey()
        self.user = {"x-erstwhile-key": self.key.key}
        if http:
            self.app = guarded(Starlette(routes=routes), address, Tokens(vault.path))
        else:
            self.app = explorer_app(self.indexer, address, self.key)
        routes = [route for route in routes if route.path.startswith("/api/")]
        self.routes = [("POST" if "POST" in route.methods else "GET", route.path) for route in routes]

    def request(self, method, path, **more):
        async def run():
            async with httpx2.AsyncClient(transport=httpx2.ASGITransport(self.app), trust_env=False) as client:
                return await client.request(method, BASE + path, **more)

        return asyncio.run(run())

    def get(self, route, **query):
        return self.request("GET", f"/api/{route}", params=query, headers=self.user).raise_for_status().json()

    def post(self, route, headers=None, **body):
        return self.request("POST", f"/api/{route}", json=body, headers=headers or self.user)


@pytest.fixture
def visit(notes):
    def start(scope=None, writes="direct", origins=(), http=False):
        vault = stack.enter_context(notes.outsider(scope, writes))
        return Visitor(vault, origins, http)

    with ExitStack() as stack:
        yield start


def propose(notes, method, *arguments, scope=None, **named):
    notes.propose(method, *arguments, kept_to=scope, **named)


def token_for(notes, access):
    return {"authorization": f"Bearer {Tokens(notes.path).create(access, access)[1]}"}


def bars(chart):
    return {bar["label"]: bar for lane in chart["lanes"] for bar in lane["bars"]}


def test_bars_follow_both_clocks_and_tell_their_ends_apart(notes, visit):
    billing_story(notes).write({"Ledger.md": "depends on:: [[Billing service]]"})
    page = visit()
    now = bars(page.get("entity", name="billing"))
    assert {
        label: (bar["start"]["kind"], bar["end"]["kind"], bar["holds"], bar["superseded"]) for label, bar in now.items()
    } == {
        "Platform team": ("coarse", "exact", False, True),
        "Payments team": ("exact", "open", True, False),
        "Ledger": ("unknown", "open", True, False),
    }
    assert bars(page.get("entity", name="billing", as_of="2025-03-01"))["Platform team"]["holds"]
    then = page.get("entity", name="billing", known_at="2025-05-01")
    assert [(label, bar["end"]["kind"]) for label, bar in bars(then).items()] == [("Platform team", "open")]
    assert [mention["dated"] for mention in then["mentions"]] == ["2025-03-03", "2025-01-06"]
    assert page.get("fact", id=now["Payments team"]["id"])["replaced"][0]["object"] == "Platform team"
    assert page.get("entity", name="biling service")["suggestions"] == ["Billing service"]
    assert [found["name"] for found in page.get("complete", q="BILL")] == ["Billing service"]


def test_recent_changes_are_those_of_the_query(notes, visit):
    billing_story(notes)
    for known_at in ("2025-05-01", "now"):
        shown = [(change["kind"], change["fact"]["id"]) for change in visit().get("changes", known_at=known_at)]
        assert shown == [(change.kind, change.fact.id) for change in notes.changes("2000", known_at)]
        assert shown


def test_a_deleted_note_says_when_it_went(notes, visit):
    notes.write({"Atlas.md": "owner:: Ana", "Other.md": "owner:: Raj", "erstwhile.toml": "share_deleted = true"})
    notes.write({"Atlas.md": None}, days=3)
    page = visit()
    now, then = page.get("note", path="Atlas.md"), page.get("note", path="Atlas.md", known_at="2025-06-11")
    assert (now["lines"], (now["deleted_at"] - now["recorded_at"]) / 86_400_000) == (["owner:: Ana"], 3)
    assert (then["deleted_at"], then["is_deleted"]) == (None, True)
    notes.write({"Atlas.md": "owner:: Ana"}, days=3)
    assert [page.get("note", path="Atlas.md", known_at=at)["deleted_at"] for at in ("2025-06-14", "now")] == [
        now["deleted_at"],
        None,
    ]


def test_no_time_moves_a_node(notes, visit):
    billing_story(notes).write({"Ledger.md": "depends on:: [[Billing service]]\nuses:: Redis"}, days=5)
    notes.write({"daily/2025-06-20.md": "[[Notifier]] depends on [[Billing service]]."}, days=5)
    notes.write({"daily/2025-06-20.md": "Nothing."}, days=5)
    page, places, joined = visit(), set(), []
    for times in ({}, {"as_of": "2025-03-01"}, {"known_at": "2025-02-01"}, {"known_at": "2025-06-22"}):
        nodes = page.get("graph", name="billing", **times)["nodes"]
        places |= {(node["key"], node["column"], node["row"]) for node in nodes}
        joined.append({node["name"] for node in nodes if node["present"] and node["column"]})
    assert joined == [
        {"Payments team", "Ledger", "Redis"},
        {"Platform team", "Ledger", "Redis"},
        {"Platform team"},
        {"Payments team", "Ledger", "Redis", "Notifier"},
    ]
    assert len(places) == len({key for key, *_ in places}) == len({tuple(place) for _, *place in places})


def test_a_hub_shows_each_predicate_and_counts_the_rest(notes, visit):
    notes.write({f"P{n}.md": "member of:: [[Guild]]" for n in range(130)} | {"Zed.md": "owner:: [[Guild]]"})
    graph, chart = visit().get("graph", name="Guild"), visit().get("entity", name="Guild", limit=20)
    assert len(graph["nodes"]) == 15
    assert "Zed" in {node["name"] for node in graph["nodes"]} & set(bars(chart))
    assert len(graph["edges"]) + graph["left_out"]["member_of"] + graph["unread"] == 131
    assert (len(bars(chart)), chart["unread"]) == (20, 111)


@pytest.mark.parametrize("kind", QUARRELS)
def test_an_earlier_view_gives_its_contradictions_stretch_by_stretch(kind, notes, visit, monkeypatch):
    monkeypatch.setattr("erstwhile_graph.explore.overview._AT_FIRST", 1)
    monkeypatch.setattr("erstwhile_graph.explore.overview._THEREAFTER", 1)
    wanted, page, found, rest = quarrel(notes, kind, {"Aa.md": "status:: done"}), visit(), set(), {}
    while rest != {"after": None}:
        reply = page.get("contradictions", known_at="now", **rest)
        found, rest = found | set(reply["ids"]), {"after": reply["after"]}
    assert found == {wanted} == {item["id"] for item in page.get("contradictions")["items"]}


@pytest.mark.parametrize("scope", [None, "work"])
def test_no_route_shows_what_is_private_or_in_another_scope(scope, notes, visit):
    hidden = "---\nscope: home\n---\n" if scope else "---\nvisibility: private\n---\n"
    atlas = "---\nscope: work\n---\nowner:: [[Ana Ruiz]]\n\n## Log\n<private>zebra</private>\n"
    diary = f"{hidden}[[Zebra Jones]] owns Atlas.\n\ndepends on:: [[Atlas]]\n\n[[Ana Ruis]] owns Zebra.\n"
    notes.write({"Atlas.md": atlas, "Zebra.md": diary, "Was.md": diary})
    notes.write({"Was.md": None if scope else "No longer private."}, days=3)
    notes.consolidate(["topics"])
    propose(notes, "write_note", "Atlas", "Log", "A plain line.", scope=scope)
    propose(notes, "write_note", "Atlas", "More", "Also <private>zebra</private>.", scope=scope)
    propose(notes, "remember", "Zebra likes tea.", "chat", visibility="private", scope=scope)
    if scope:
        propose(notes, "write_note", "Zebra", "Log", "Elsewhere.", scope="home")
    page, secret = visit(scope), notes.facts("Zebra", "depends_on")[0].id
    questions = [
        {"name": "Atlas", "q": "ebra", "id": secret, "path": "Atlas.md"},
        {"name": "Zebr", "q": "Jones", "path": "Was.md", "known_at": "2025-06-11"},
    ]
    for path in (path for method, path in page.routes if method == "GET"):
        for reply in (page.request("GET", path, params=query, headers=page.user) for query in questions):
            assert reply.status_code in (200, 400, 404)
            assert "zebra" not in reply.text.lower(), path
    for path in ("Zebra.md", "../vault/Atlas.md", str(notes.path / "Atlas.md")):
        assert page.request("GET", "/api/note", params={"path": path}, headers=page.user).status_code == 404
    assert page.get("note", path="Atlas.md")["lines"][-1] == "⟦private⟧"
    waiting = page.get("pending")["items"]
    assert sorted("seen" in write for write in waiting) == [False, False, True]
    withheld = next(write for write in waiting if "seen" not in write)
    assert page.post("review", action="approve", id=withheld["id"]).status_code == 503
    assert (notes.path / "Atlas.md").read_text() == atlas


def test_every_route_with_data_checks_the_host_the_origin_and_the_token(notes, visit):
    notes.write({"Atlas.md": "owner:: Ana"})
    page, bearer = visit(http=True), token_for(notes, "write")
    assert len(page.routes) > 10
    for method, path in page.routes:
        strangers = ({}, bearer | {"host": "other.example"}, bearer | {"origin": "http://127.0.0.1:3000"})
        assert [page.request(method, path, headers=each).status_code for each in strangers] == [401, 421, 403]
    assert page.request("GET", "/api/state", params={"token": bearer["authorization"][7:]}).status_code == 401
    assert page.request("GET", "/api/state", headers=bearer).json()["cannot_write"] is None
    for path in ("/", "/page/main.js", "/page/styles/base.css"):
        policy = page.request("GET", path).raise_for_status().headers["content-security-policy"]
        assert policy.startswith("default-src 'none'")
        assert "unsafe" not in policy
        assert page.request("GET", path, headers={"host": "other.example"}).status_code == 421
    assert page.request("GET", "/page/%2e%2e/api/state").status_code == 404


def test_decisions_are_refused_from_elsewhere_and_without_the_right(notes, visit):
    decision, friend = {"action": "keep", "target": quarrel(notes, "value"), "choice": 1}, "https://app.example"
    page, reader, writer = visit(http=True), token_for(notes, "read"), token_for(notes, "write")
    refusals = [
        visit(writes="none", http=True).post("resolve", writer, **decision),
        visit(writes="reviewed", http=True).post("resolve", writer, **decision),
        page.post("resolve", reader, **decision),
        visit(origins=[friend], http=True).post("resolve", writer | {"origin": friend}, **decision),
        page.post("resolve", writer | {"sec-fetch-site": "same-site"}, **decision),
        page.post("resolve", writer | {"content-type": "text/plain"}, **decision),
    ]
    assert [reply.status_code for reply in refusals] == [403] * 6
    assert not (notes.path / FILE).exists()
    assert page.post("resolve", writer | {"origin": BASE}, **decision).json()["path"] == FILE


@pytest.mark.parametrize("writes", ["direct", "reviewed", "none"])
def test_no_token_approves_declines_or_reads_a_waiting_write(writes, notes, visit):
    notes.write({"Atlas.md": "owner:: Ana"})
    propose(notes, "write_note", "Plan", "Log", "A line.")
    (write,) = visit().get("pending")["items"]
    page, writer = visit(writes=writes, http=True), token_for(notes, "write")
    refusals = [
        page.post("review", writer, action="approve", id=write["id"], seen=write["seen"]),
        page.post("review", writer, action="decline", id=write["id"]),
        page.request("GET", "/api/pending", headers=writer),
    ]
    assert [(reply.status_code, "erstwhile review" in reply.text) for reply in refusals] == [(403, True)] * 3
    assert (len(pending_in(notes.context).files()), (notes.path / "Plan.md").exists()) == (1, False)


def test_a_read_only_ui_approves_nothing(notes, visit):
    notes.write({"Atlas.md": "owner:: Ana"})
    propose(notes, "write_note", "Plan", "Log", "A line.")
    page = visit(writes="none")
    (write,) = page.get("pending")["items"]
    assert page.post("review", action="approve", id=write["id"], seen=write["seen"]).status_code == 403
    assert not (notes.path / "Plan.md").exists()


@pytest.mark.parametrize("has_token", [False, True])
def test_ui_answers_to_its_own_key_alone_so_no_agent_approves_itself(has_token, notes, visit):
    notes.write({"Atlas.md": "owner:: Ana"})
    propose(notes, "write_note", "Plan", "Log", "A line.")
    (write,) = visit().get("pending")["items"]
    approval, page = {"action": "approve", "id": write["id"], "seen": write["seen"]}, visit()
    agent, user = token_for(notes, "write") if has_token else {}, page.user
    strangers = [agent, *(agent | {"x-erstwhile-key": wrong} for wrong in (LaunchKey().key, b"\xff"))]
    for method, path in [*page.routes, ("POST", "/api/key")]:
        for headers in [*strangers, user | {"origin": "http://127.0.0.1:3000"}]:
            assert page.request(method, path, headers=headers, json=approval).status_code == 403
    assert not (notes.path / "Plan.md").exists()
    assert page.post("review", user, **approval).json() == {"paths": ["Plan.md"]}


def test_the_address_on_a_browsers_command_line_works_once(notes, visit):
    page = visit()
    key = page.key
    assert page.request("GET", "/api/state", headers={"x-erstwhile-key": key.ticket}).status_code == 403
    given = [page.post("key", {"x-erstwhile-key": each}).json().get("key") for each in [key.ticket, key.key] * 2]
    assert given == [key.key, key.key, None, key.key]


def test_only_what_was_shown_is_approved(notes, visit):
    notes.write({"Atlas.md": "## Facts\nstatus:: active\n"})
    propose(notes, "write_note", "Atlas", "Facts", "status:: paused\U000e0041", True)
    page = visit()
    (shown,) = page.get("pending")["items"]
    assert shown["files"][0]["lines"][1:] == [["removed", "status:: active"], ["added", "status:: paused<U+E0041>"]]
    notes.write({"Atlas.md": "## Facts\nstatus:: active\nbudget:: 5\n"}, hours=1)
    assert "nothing was written" in page.post("review", action="approve", id=shown["id"], seen=shown["seen"]).text
    assert page.post("review", action="decline", id=shown["id"]).status_code == 200
    assert page.post("review", action="decline", id=shown["id"]).status_code == 404
    assert (pending_in(notes.context).files(), notes.values("Atlas")) == ([], ["5", "active"])


def test_like_names_are_found_again_after_a_decision(notes, visit):
    notes.write({"Billing service.md": "owner:: Ana", "Ledger.md": "depends on:: [[billing svc]]"})
    page = visit()
    (proposal,) = page.get("proposals")["items"]
    page.post("resolve", action="merge", target=proposal["names"][1], choice=proposal["names"][0]).raise_for_status()
    assert (page.get("proposals")["total"], notes.values("Ledger")) == (0, ["Billing service"])


def test_bad_questions_get_their_cause(notes, visit):
    page = visit()
    assert page.get("state")["notices"] == ["The vault has not been indexed yet."]
    notes.write({"Atlas.md": "owner:: Ana"})
    for query, cause in (({"as_of": "soonish"}, "`as_of`"), ({"limit": "-1"}, "`limit`"), ({"name": " "}, "`name`")):
        reply = page.request("GET", "/api/entity", params={"name": "Atlas"} | query, headers=page.user)
        assert (reply.status_code, cause in reply.json()["message"]) == (400, True)
    assert page.post("resolve", action="burn", target="x").status_code == 400
    page.indexer.failure = erstwhile.InvalidArgumentError("erstwhile.toml is broken.", "Mend it.")
    reply = page.request("GET", "/api/entity?name=Atlas", headers=page.user)
    assert reply.json()["message"] == "erstwhile.toml is broken."


def test_the_page_names_no_other_site_and_parses_no_string():
    text = "".join(file.read_text("utf-8") for file in PAGE.rglob("*.*"))
    assert set(re.findall(r"https?://[\w./]+", text)) == {"http://www.w3.org/2000/svg"}
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|\beval\(", text)


@pytest.mark.parametrize("beside", ["a decision", "a digest"])
def test_a_waiting_write_is_shown_without_copies_of_what_became_private(beside, notes, visit):
    secret = {"Zebra.md": "owner:: [[Ana Ruiz]]", "List.md": "[[Raj Patel]] owns Zebra."}
    notes.write(secret | {"Plan.md": "## Log\n" + marked("Zebra is owned by Ana Ruiz.").replace("\n\n", "\n")})
    notes.write({}, hours=1)
    notes.resolve("keep", notes.contradictions()[0].id, 1)
    notes.write({path: f"---\nvisibility: private\n---\n{text}" for path, text in secret.items()}, hours=1)
    if beside == "a decision":
        propose(notes, "resolve", "keep", quarrel(notes, "value"), 1)
    else:
        propose(notes, "write_note", "Plan", "Next", "Start on Atlas.")
    page = visit()
    (write,) = page.get("pending")["items"]
    assert "Atlas" in str(write["files"])
    assert "Zebra" not in str(write)
    assert page.post("review", action="approve", id=write["id"], seen=write["seen"]).status_code == 200
