"""Each bot in a process of its own, with limits. This contains accidents, not malice.

    referee (remote.py) --- asks for a process ---> fork server (forks.py)
        |                                                 | forks
        +------- steps, over a socket ------------> the bot (child.py)

The fork server is a fresh interpreter that is told only the names of games and built-in bots.
So a bot's process starts in a few milliseconds and holds nothing but what it is sent.
"""
