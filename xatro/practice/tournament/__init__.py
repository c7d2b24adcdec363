"""An offline round robin that survives its bots, and being killed.

plan.py     which matches it has        running.py  playing those that it lacks
folder.py   what is kept of them        files.py    writing a file whole
report.py   standings and CSV tables    site.py     the same as static pages
code.py     what the game consists of
"""
