TABLES = """
-- Derived. Decisions are lines of a note, so the log holds them; as claims, they alone have no scope.
CREATE INDEX claims_of_decisions ON claims (note) WHERE scope = '';
"""
