"""The experiments of Oudah, Almahairi and Habash (2019)."""
