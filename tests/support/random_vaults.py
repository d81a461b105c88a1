"""Seeded random notes and edits. The cast is tiny, so that claims keep running into one another."""

from dataclasses import asdict
from datetime import date, timedelta

PEOPLE = ("Ana Ruiz", "Ana Okoro", "Raj Patel", "Ana", "Raj", "AR")
THINGS = ("Atlas", "Borealis", "Cirrus", "Falcon")
FIRMS = ("Fernwick Labs", "Oakline Ltd", "Oakline")
TOOLS = ("Redis", "Kafka")
START = date(2025, 1, 1)


def some_day(random):
    return START + timedelta(days=random.randrange(0, 150, 10))


def sentence(random):
    person, other = random.sample(PEOPLE, 2)
    thing, second = random.sample(THINGS, 2)
    firm, tool = random.choice(FIRMS), random.choice(TOOLS)
    day = some_day(random)
    when = random.choice([f"on {day}", f"in {day:%B %Y}", "yesterday", ""])
    return random.choice(
        [
            f"[[{person}]] owns {thing}.",
            f"[[{person}]] took over {thing} {when}.",
            f"{thing} is also owned by [[{person}]].",
            f"[[{person}]] owned {thing} from {day} to {some_day(random)}.",
            f"[[{person}]] joined {firm} {when}.",
            f"[[{person}]] left {firm} {when}.",
            f"[[{person}]] is a designer at {firm}.",
            f"[[{person}]] used to work at {firm}.",
            f"[[{person}]] married [[{other}]] {when}.",
            f"[[{person}]] and [[{other}]] divorced {when}.",
            f"{random.choice([person, thing])} is based in {random.choice(['Leeds', 'Porto'])}.",
            f"{thing} uses {tool}.",
            f"{thing} does not use {tool}.",
            f"{thing} dropped {tool} {when}.",
            f"{thing} is on version 1.{random.randrange(3)} {random.choice(['', 'in staging'])}.",
            f"{thing} is now called {second}.",
            f"{thing} was replaced by {second}.",
            f"[[{person}]] was elected {random.choice(['treasurer', 'chair'])} {when}.",
            f"[[{person}]] is the {random.choice(['CEO', 'chair'])} of {firm}.",
            f"[[{person}]] took over from [[{other}]].",
            f"The board is now [[{person}]] and [[{other}]].",
            f"[[{person}]] left the board {when}.",
            f"{thing} uses {tool} for caching.",
        ]
    )


def dated_note(random):
    return f"meetings/{some_day(random)} {random.choice('ab')}.md", body(random)


def body(random):
    return "".join(f"- {sentence(random)}\n" for _ in range(random.randint(1, 3)))


def page(random, private=True):
    name = random.choice((*THINGS, *PEOPLE[:3]))
    fields = [
        f"owner: {random.choice(PEOPLE)}" if name in THINGS else f"employer: {random.choice(FIRMS)}",
        f"status: {random.choice(['active', 'paused'])}",
        f"aliases: [{random.choice(['AR', 'Falcon', 'Raj'])}]",
        f"supersedes: {random.choice(THINGS)}",
        "scope: work",
        *(["visibility: private"] if private else []),
    ]
    front = "".join(f"{field}\n" for i, field in enumerate(fields) if random.random() < (0.7 if i < 2 else 0.15))
    return f"{random.choice(['a', 'b'])}/{name}.md", f"---\n{front}---\n{body(random) if random.random() < 0.5 else ''}"


def without_namesakes(files):
    """Pages of one name go by their paths, so a test that changes the paths keeps one of each."""
    return dict({path.rpartition("/")[2]: (path, text) for path, text in files.items()}.values())


def edit(random, files, private=True):
    """One or two changes to `files`, which is kept up to date."""
    changes = {}
    for _ in range(random.randint(1, 2)):
        path = random.choice(sorted(files)) if len(files) > 2 else None
        action = random.choice(
            ["page", "page", "note", "note", "delete", "move", "line", "hide"] if path else ["page", "note"]
        )
        if action in ("page", "note"):
            step = dict([page(random, private) if action == "page" else dated_note(random)])
        elif action == "delete":
            step = {path: None}
        elif action == "move":
            target = dated_note(random)[0] if path.startswith("meetings") else page(random)[0]
            step = {} if target in files or target in changes else {path: None, target: files[path]}
        elif action == "hide" and private:
            text = files[path]
            step = {
                path: text.replace("<private>", "") if "<private>" in text else text.replace("- ", "- <private>", 1)
            }
        else:
            step = {path: files[path] + body(random)}
        if not changes.keys() & step.keys():
            changes |= step
            files.update(step)
            for gone in [name for name, text in step.items() if text is None]:
                del files[gone]
    return changes


def live(notes, random, steps, private=True):
    """Edits and indexes a vault, and yields after each step."""
    files = {}
    for _ in range(steps):
        notes.write(edit(random, files, private), hours=random.choice([1, 5, 30, 400]))
        yield


def answers(vault, **view):
    """Every fact and contradiction, whole."""
    return [*map(asdict, vault.facts(history=True, **view)), *map(asdict, vault.contradictions(**view))]
