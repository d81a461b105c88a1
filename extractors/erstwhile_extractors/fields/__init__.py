"""Reads fields: frontmatter keys, inline fields, `Key: value` lines, sections, tables and tasks."""
