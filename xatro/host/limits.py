"""The host's limits. docs/deployment.md says what happens on reaching each."""

from msgspec import Struct
from msgspec.structs import asdict


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    teams: int = 10_000
    connections: int = 8_192
    connections_per_team: int = 512
    connections_per_address: int = 512
    """Loopback is exempt: a proxy or a class's shared machine has one address."""
    connections_logging_in: int = 2_048
    login_seconds: float = 15
    logins_per_connection: int = 8
    avatars_per_connection: int = 1_024
    watches_per_connection: int = 256
    waiting_calls_per_avatar: int = 64
    waiting_calls_per_connection: int = 4_096
    waiting_reads_per_connection: int = 512
    """Calls that wait for a long finished match to be read back."""
    live_matches: int = 10_000
    open_matches_per_team: int = 512
    house_bots: int = 8
    seatings_per_team: int = 32
    """How often a team may take a seat in one match, having given it back."""
    commands_per_team: int = 250_000
    """In one match, counting only commands that changed it."""
    events_per_match: int = 2_000_000
    crashes_per_match: int = 20
    fill_seconds: float = 3_600
    deserted_seconds: float = 600
    match_seconds: float = 86_400

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if value < 0:
                raise ValueError(f"the limit {name} cannot be negative")
