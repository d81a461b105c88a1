"""What is derived again follows from the code that derives it."""

from importlib.util import find_spec

import grimp

from erstwhile.indexing.outdated import deriving_files

DERIVING = (
    "erstwhile.indexing.derive",
    "erstwhile.indexing.plugins.running",
    "erstwhile.indexing.search_index",
    "erstwhile_graph.store.resolutions",
)


def covered(modules):
    files = set(deriving_files())
    return {module for module in modules if find_spec(module).origin in files}


def test_the_digest_covers_all_that_deriving_imports():
    packages = "erstwhile", "erstwhile_extractors", "erstwhile_graph"
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    imported = set(DERIVING).union(*map(graph.find_upstream_modules, DERIVING))
    assert imported - covered(imported) == set()


def test_code_that_only_reads_the_store_derives_nothing_again():
    assert covered(["erstwhile_graph.mirror.cypher", "erstwhile_graph.queries.facts"]) == set()
