"""The process in which Shoal runs PySpark's user-defined functions. main.py is the place to start reading."""
