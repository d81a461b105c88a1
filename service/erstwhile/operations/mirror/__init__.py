"""Where a vault's Neo4j mirror is, how far it has got, and the job that keeps it up."""
