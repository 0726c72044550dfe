"""The experiments of Watson, Zalmout and Habash (2018)."""
