"""`launcher.py PORT ARGUMENT...`: twistd, with a stand-in at that port for Discord.

It fixes the board too, and ends the process rather than let it reach beyond loopback.
"""

import os
import secrets
import sys

import discord
import yarl
from twisted.scripts.twistd import run


def keep_to_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host != "127.0.0.1":
        print(f"stopped on the way to {host}", file=sys.__stderr__, flush=True)
        os._exit(70)


if __name__ == "__main__":
    sys.addaudithook(keep_to_loopback)
    port = int(sys.argv.pop(1))
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/")
    random_bytes = secrets.token_bytes
    secrets.token_bytes = lambda count: b"\x02" * count if count == 32 else random_bytes(count)
    run()
