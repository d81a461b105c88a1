"""What a file's path says that its page is called."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from erstwhile_extractors.lexicon.words import word_set

ID = "[0-9a-f]{32}"  # of a page in Notion or Joplin
_NOTION_ID = re.compile(rf"(?<=\S) {ID}$")
_WHAT_IT_BECOMES = re.compile(r"(?<=.)\.html$|(?:(?<=^index)|(?<=^_index))\.[a-z]{2}(?:-\w{2,4})?$", re.IGNORECASE)

# These stand for their folder.
_FOLDER_PAGES = word_set("readme index _index overview")

# Every project folder has one of these, so the name alone would merge them all.
_RECURRING_PAGES = word_set("""
    about agenda agents architecture backlog brief budget changelog charter checklist claude config context contract
    contributing conventions decisions design docs faq glossary goals history home ideas inbox invoices links log
    meetings members memory minutes misc note notes onboarding plan prd pricing progress project proposal questions
    report requirements research resources results roadmap runbook scratch setup skill spec stakeholders status strategy
    summary tasks team timeline todo untitled website
""")


_DOCUMENTS = word_set("conventions faq guide guidelines ideas log minutes notes tips tutorial")


def page_path(path: PurePosixPath) -> PurePosixPath:
    """A path without what programs add to it: Notion's ids, a text bundle's inner file, `.html`, `index.de`."""
    *folders, stem = (_NOTION_ID.sub("", part) for part in (*path.parent.parts, path.stem))
    if folders and stem == "text" and folders[-1].endswith(".textbundle"):
        stem = folders.pop().removesuffix(".textbundle") or stem
    if f"{stem}{path.suffix}" in ("page.mdx", "+page.md"):  # of Next.js and SvelteKit
        stem = "index"
    return PurePosixPath(*folders, _WHAT_IT_BECOMES.sub("", stem) + path.suffix)


def name_of_path(path: PurePosixPath) -> str:
    """The name of the page at a path, never blank. A name such as `README` or `roadmap` takes its folder's."""
    path = page_path(path)
    stem, folder = _decoded(path.stem) or path.name.strip(), _telling_folders(path.parent.parts).strip()
    if folder and stem.casefold() in _FOLDER_PAGES:
        return folder
    if folder and path.parent.name != "pages" and stem.casefold() in _RECURRING_PAGES:
        return f"{folder}/{stem}"
    return stem


def _telling_folders(folders: tuple[str, ...]) -> str:
    """From the nearest one with a name of its own: every project may have a `docs` and a `2024`."""
    named = (i for i, name in enumerate(folders) if not (name.isdigit() or name.casefold() in _RECURRING_PAGES))
    return "/".join(folders[max(named, default=0) :])


def is_generic(name: str) -> bool:
    """Whether a page's name tells only what kind of document it is: "README", "Meeting notes"."""
    bare = name.casefold().rstrip("0123456789 _-")
    return bare.rpartition("/")[2] in _FOLDER_PAGES | _RECURRING_PAGES or re.split(r"[\s/_-]+", bare)[-1] in _DOCUMENTS


def without_qualifier(name: str) -> str:
    """A name without its closing brackets: the page "Mercury (planet)" is about Mercury."""
    return re.sub(r"(?<=\w) \([^()]+\)$", "", name)


def _decoded(stem: str) -> str:
    # Logseq writes the page `a/b?` as `a___b%3F.md`.
    return unquote(stem.replace("___", "/")).strip("/ ").strip() or stem.strip()
