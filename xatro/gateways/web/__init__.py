"""The `--web` port: the page, the JSON WebSocket and `/health`."""
