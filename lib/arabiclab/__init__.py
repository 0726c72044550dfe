"""A course and replication of two papers in Arabic NLP."""
