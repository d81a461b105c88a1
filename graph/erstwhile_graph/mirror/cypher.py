"""The statements that the mirror sends. Text from notes travels only in their parameters."""

from collections.abc import Sequence

TIMES = (
    *("created_at", "valid_at", "invalid_at", "expired_at", "reference_time"),
    *("known_from", "known_to", "retracted_at"),
)
_OWN = "RELATES_TO|BELIEVED|MENTIONS {group_id: $group}"

# Those of Graphiti have its names and definitions, so that it finds them there.
INDEXES = {
    "erstwhile_uuid": "CONSTRAINT {} FOR (n:Erstwhile) REQUIRE n.uuid IS UNIQUE",
    "erstwhile_mirror": "CONSTRAINT {} FOR (n:ErstwhileMirror) REQUIRE n.group_id IS UNIQUE",
    "entity_uuid": "INDEX {} FOR (n:Entity) ON (n.uuid)",
    "entity_group_id": "INDEX {} FOR (n:Entity) ON (n.group_id)",
    "name_entity_index": "INDEX {} FOR (n:Entity) ON (n.name)",
    "episode_uuid": "INDEX {} FOR (n:Episodic) ON (n.uuid)",
    "episode_group_id": "INDEX {} FOR (n:Episodic) ON (n.group_id)",
    "relation_uuid": "INDEX {} FOR ()-[e:RELATES_TO]-() ON (e.uuid)",
    "edge_name_and_fact": "FULLTEXT INDEX {} FOR ()-[e:RELATES_TO]-() ON EACH [e.name, e.fact, e.group_id]",
    "node_name_and_summary": "FULLTEXT INDEX {} FOR (n:Entity) ON EACH [n.name, n.summary, n.group_id]",
    "community_name": "FULLTEXT INDEX {} FOR (n:Community) ON EACH [n.name, n.group_id]",
    "episode_content": (
        "FULLTEXT INDEX {} FOR (e:Episodic) ON EACH [e.content, e.source, e.source_description, e.group_id]"
    ),
}

MARKER = "MATCH (m:ErstwhileMirror {group_id: $group}) RETURN m.owner, m.run"
BEGIN = "MERGE (m:ErstwhileMirror {group_id: $group}) SET m.owner = $owner, m.run = $run"
# The write takes the marker's lock, so the last batch of a sync that was killed ends before the next sync begins.
FENCE = "MATCH (m:ErstwhileMirror {group_id: $group}) SET m.written_at = datetime() RETURN m.run"

HELD_UUIDS = "MATCH (n:Erstwhile {group_id: $group}) RETURN n.uuid"
HELD_NODES = """
UNWIND $uuids AS uuid MATCH (n:Erstwhile {uuid: uuid})
RETURN uuid, n.digest, n.name, n.note, n.entity_edges, labels(n), CASE WHEN $thorough THEN properties(n) END"""
HELD_EDGES = f"""
UNWIND $uuids AS uuid MATCH (:Erstwhile {{uuid: uuid}})-[e:{_OWN}]->(t) WHERE $thorough OR e.digest IS NOT NULL
RETURN elementId(e), type(e), uuid, t.uuid, e.uuid, e.digest, e.episodes, CASE WHEN $thorough THEN properties(e) END"""
ENDS = """
UNWIND $uuids AS uuid MATCH (s)-[e:RELATES_TO {uuid: uuid}]->(t) USING INDEX e:RELATES_TO(uuid)
RETURN uuid, s.uuid, t.uuid"""

STRAY_NODES = "MATCH (n:Entity|Episodic) WHERE n.group_id = $group AND NOT n:Erstwhile RETURN elementId(n)"
STRAY_EDGES = f"MATCH (s)-[e:{_OWN}]->() WHERE NOT s:Erstwhile RETURN elementId(e)"
# A name is an `Entity` only while a fact names it, so that Graphiti finds nothing that only a deleted note said.
# A relationship with no digest is somebody else's, and must not keep a private name or note in the mirror.
MISPLACED = f"""
UNWIND $uuids AS uuid MATCH (n:Erstwhile {{uuid: uuid, group_id: $group}})
WITH n, CASE WHEN NOT EXISTS {{ (n)-[e:{_OWN}]-() WHERE e.digest IS NOT NULL }} THEN 'Gone'
    WHEN n:Episodic THEN 'Episodic'
    WHEN EXISTS {{ (n)-[e:RELATES_TO {{group_id: $group}}]-() WHERE e.digest IS NOT NULL }} THEN 'Entity'
    ELSE 'Former' END AS label
WHERE label = 'Gone' OR NOT label IN labels(n) OR (n:Entity AND n:Former)
RETURN elementId(n), label"""

_EACH_NODE = "UNWIND $rows AS id MATCH (n) WHERE elementId(n) = id AND n.group_id = $group"
RELABEL = {
    "Entity": f"{_EACH_NODE} REMOVE n:Former SET n:Entity",
    "Former": f"{_EACH_NODE} REMOVE n:Entity SET n:Former",
    # Somebody's own relationship is not ours to delete, so its end stays, with nothing on it.
    "Gone": f"""{_EACH_NODE}
        CALL (n) {{ MATCH (n)-[e:{_OWN}]-() WHERE e.digest IS NOT NULL DELETE e }}
        WITH n, EXISTS {{ (n)--() }} AS is_wanted
        CALL (n, is_wanted) {{ WITH n WHERE is_wanted REMOVE n:$(labels(n)) SET n:Gone, n = {{group_id: $group}} }}
        WITH n WHERE NOT is_wanted DELETE n""",
}
DELETE_EDGES = "UNWIND $rows AS id MATCH ()-[e]->() WHERE elementId(e) = id AND e.group_id = $group DELETE e"

PUT_NAMES = """
UNWIND $rows AS row MERGE (n:Erstwhile {uuid: row.uuid})
WITH n, row, n.created_at AS created_at,
    CASE WHEN n.labels IS :: LIST<STRING NOT NULL> NOT NULL THEN n.labels ELSE [] END AS former
SET n += row, n.created_at = coalesce(created_at, datetime(row.created_at))
REMOVE n:$(former) SET n:$(row.labels)"""
PUT_EPISODES = """
UNWIND $rows AS row MERGE (n:Erstwhile {uuid: row.uuid})
SET n:Episodic, n += row, n.created_at = datetime(row.created_at), n.valid_at = datetime(row.valid_at)"""


def create_edges(kind: str, names: Sequence[str]) -> str:
    """The statement that creates relationships of one type.

    A row is a source and its relationships, and each of those its target and the values of `names`. A time is its place
    in `$times`: most are shared, and they are slow to pack and to parse.
    """
    values = (f"$times[edge[{at}]]" if name in TIMES else f"edge[{at}]" for at, name in enumerate(names, 1))
    properties = ", ".join(f"{name}: {value}" for name, value in zip(names, values, strict=True))
    return f"""
        UNWIND $rows AS row MATCH (s:Erstwhile {{uuid: row[0]}})
        UNWIND row[1] AS edge MATCH (t:Erstwhile {{uuid: edge[0]}})
        CREATE (s)-[:{kind} {{{properties}}}]->(t)"""
