"""A copy of the public graph in Neo4j, in the schema of Graphiti."""
