"""A hosted contest, in which contestants run their own bots.

events.py      what is stored              ledger.py     its fold: who has met whom, who has yet to
presence.py    who is here, and who absent director.py   pairing teams, and forfeits
commands.py    what changes a contest      reports.py    what is said of one
holds.py       the clocks of deserted matches
"""
