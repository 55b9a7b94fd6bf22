"""Files as people save them: bytes -> a Grid of cells -> the table in it -> typed columns."""
