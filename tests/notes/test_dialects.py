"""Notes as Notion, Bear, Dendron, Joplin and site generators write them."""

import pytest

ONE, TWO, THREE = ("0123456789abcdef" * 2, "fedcba9876543210" * 2, "ab" * 16)
JOINED = "Ana Ruiz started working at Acme yesterday."
JOPLIN = "updated: 2025-05-01 08:00:00Z\ncreated: 2025-04-13 10:30:00Z\nlatitude: 38.7\nlongitude: -9.1\naltitude: 0.0"


def joplin_item(title, text, more="type_: 1"):
    stamps = "user_created_time: 2025-04-13T10:30:00.000Z\nuser_updated_time: 2025-05-01T08:00:00.000Z"
    return f"{title}\n\n{text}\n\nid: {ONE}\nis_conflict: 0\nlatitude: 38.7\nauthor: \n{stamps}\n{more}"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (f"Projects {TWO}/Atlas {ONE}.md", "# Atlas\n\nCreated time: April 13, 2025 3:04 PM\nOwner: Ana Ruiz"),
        (f"Atlas {ONE}.md", "# Atlas\n\nOwner: Ana Ruiz\nLast edited by: Raj Patel\nLast edited time: June 1, 2025"),
        ("Atlas.textbundle/text.md", "Owner: Ana Ruiz"),
        ("proj.atlas.md", "---\nid: k2\ntitle: Atlas\ndesc: The router\ncreated: 1744540200000\n---\nOwner: Ana Ruiz"),
        ("Work/Atlas.md", f"---\ntitle: Atlas\n{JOPLIN}\n---\n\nOwner: Ana Ruiz"),
        (f"{ONE}.md", joplin_item("Atlas", "Owner: Ana Ruiz")),
        ("source/Atlas.html.markdown", "Owner: Ana Ruiz"),
        ("Atlas/index.html.md", "Owner: Ana Ruiz"),
        ("content/atlas/index.de.md", '+++\ntitle = "Atlas"\nowner = "Ana Ruiz"\n+++\n'),
        ("app/Atlas/page.mdx", "Owner: Ana Ruiz"),
    ],
    ids=range(10),
)
def test_the_same_facts_as_a_plain_page(path, text, notes):
    assert notes.write({path: text}).problems == []
    assert notes.triples() == ["Atlas | owned_by | Ana Ruiz"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (f"Sync {ONE}.md", f"# Sync\n\nCreated: April 13, 2025 3:04 PM\nType: Meeting\n\n{JOINED}"),
        (f"Sync {ONE}.md", f"# Sync\n\nDate: @April 13, 2025\n\n{JOINED}"),
        (f"April 13, 2025 {ONE}.md", JOINED),
        ("2025-04-13.textbundle/text.md", JOINED),
        ("daily.journal.2025.04.13.md", f"---\nid: k2\ntitle: '13'\ndesc: ''\n---\n{JOINED}"),
        ("scratch.2025.04.13.103000.md", f"---\nid: k2\ntitle: '103000'\ndesc: ''\n---\n{JOINED}"),
        ("Thoughts.md", f"---\ncreated: 1744540200\n---\n{JOINED}"),
        ("Thoughts.md", f"---\ndate: 202504131030\n---\n{JOINED}"),
        ("Thoughts.md", f"---\ntitle: Thoughts\n{JOPLIN}\n---\n\n{JOINED}"),
        (f"{ONE}.md", joplin_item("Thoughts", JOINED)),
        ("_posts/2025-04-13-10-things.md", JOINED),
        ("source/2025-04-13-news.html.markdown", JOINED),
        ("source/2025/04/13/news.html.md", JOINED),
        ("blog/2025-04-13-news/index.mdx", JOINED),
        ("posts/news/index.md", f"+++\ndate = 2025-04-13T23:30:00-08:00\n+++\n{JOINED}"),
    ],
    ids=range(15),
)
def test_the_same_date_as_a_plain_note(path, text, notes):
    assert notes.write({path: text}).problems == []
    assert notes.spans("Ana Ruiz", "works_at") == [("Acme", "2025-04-12", None)]


def test_a_post_answers_to_its_title(notes):
    notes.write({"_posts/2025-04-13-big-news.html.md": "---\ntitle: Big News!\nauthor: Ana Ruiz\n---\n"})
    assert notes.values("Big News!", "author") == notes.values("2025-04-13-big-news", "author") == ["Ana Ruiz"]


def test_notions_relations_are_links_and_its_titles_are_whole(notes):
    relations = f"Crake, Moss (Crake,%20Moss%20{TWO}.md), Node.js (../Tools%20{ONE}/Node%20js%20{THREE}.md)"
    notes.write({f"Atlas {ONE}.md": f"# Atlas\n\nRelated: {relations}", f"Node js {THREE}.md": "# Node.js\n"})
    assert notes.values("Atlas", "related") == ["Crake, Moss", "Node.js"]


@pytest.mark.parametrize(
    "link", ["[[user.ar]]", "[[Ana|user.ar]]", "[[her|dendron://work/user.ar#role]]", "[[user.ar|Ana]]"]
)
def test_dendrons_links(link, notes):
    top = "---\nid: k2\ntitle: {}\ndesc: ''\n---\n"
    notes.write({"proj.atlas.md": top.format("Atlas") + f"Owner: {link}", "user.ar.md": top.format("Ana Ruiz")})
    assert notes.triples() == ["Atlas | owned_by | Ana Ruiz"]


def test_dendrons_pages_with_one_title_stay_apart(notes):
    top = "---\nid: k2\ntitle: Api\ndesc: ''\n---\n"
    notes.write({"atlas.api.md": f"{top}Owner: Ana Ruiz", "ledger.api.md": f"{top}Owner: Raj Patel"})
    assert notes.triples() == ["atlas/Api | owned_by | Ana Ruiz", "ledger/Api | owned_by | Raj Patel"]


def test_joplins_to_do_is_due_until_it_is_done(notes):
    text = f"---\ntitle: Audit Ana's pager\n{JOPLIN}\ncompleted?: no\ndue: 2025-08-22 00:00:00Z\n---\n"
    notes.write({"Audit Ana_s pager.md": text})
    assert notes.triples() == ["Audit Ana's pager | due | 2025-08-22"]
    notes.write({"Audit Ana_s pager.md": text.replace("?: no", "?: yes")}, days=2)
    assert notes.triples() == ["Audit Ana's pager | status | done"]


def test_of_joplins_raw_items_only_notes_are_read(notes):
    notes.write(
        {
            f"{ONE}.md": joplin_item("Atlas", f"Owner: [her](:/{TWO})"),
            f"{TWO}.md": joplin_item("Ana Ruiz", ""),
            f"{THREE}.md": joplin_item("Atlas", "Owner: Raj Patel", "deleted_time: 1744540200000\ntype_: 1"),
            f"{'cd' * 16}.md": joplin_item("Work", "", "type_: 2"),
        }
    )
    assert notes.triples() == ["Atlas | owned_by | Ana Ruiz"]


def test_the_script_in_mdx_states_nothing(notes):
    text = """
        import {Tabs} from '@theme/Tabs'
        export const meta = {
        version: 3,

          status: 'paused',
        }

        <Card title="Atlas uses Kafka." onOpen={() => go({to: 1})}
          owner="Raj Patel">
        Owner: <Strong>Ana Ruiz</Strong>
        </Card>

        {/* Atlas uses Redis.

        Status: retired */}

        <CodeBlock language="yaml">
        version: 4
        </CodeBlock>

        Depends on: [it](./Ledger.mdx)
    """
    notes.write({"Atlas.mdx": text})
    assert notes.triples() == ["Atlas | depends_on | Ledger", "Atlas | owned_by | Ana Ruiz"]
    assert notes.facts("Atlas", "owner")[0].sources[0].lines == (10, 10)
