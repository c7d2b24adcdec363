"""The games that come with xatro, each built on `xatro.engine` alone."""
