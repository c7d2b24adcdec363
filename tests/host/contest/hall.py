"""A contest on the rig, with teams that play by a script."""

from tests.rig import Peer, Rig
from xatro.engine import Refusal

GRACE = 20


class Player:
    """Asks for matches and plays them. A higher `skill` wins, and equals draw."""

    def __init__(self, hall, team, skill):
        self.hall, self.team, self.skill = hall, team, skill
        self.thinking = False
        self.sits_down = True
        self.told = []
        self.connect()

    def connect(self):
        self.peer = Peer(self.hall.rig.reception)
        self.lobby = self.hall.rig.door(self.team, self.peer)
        self.online, self.asked, self.avatar, self.match, self.heard = True, None, None, None, ""

    def leave(self):
        self.online = False
        self.peer.drop("")

    def act(self):
        """Take one step, and say whether there was one to take."""
        rig = self.hall.rig
        if self.avatar is not None:
            return self._move()
        if self.asked is None:
            after = self.told[-1]["match"] if self.told else None
            self.asked = rig.send(self.lobby, "waitForPairing", after, self.heard)
            return self.sits_down  # Or a team that only ever asks would never be at rest.
        if not self.asked or isinstance(self.asked[0], Refusal):
            self.asked = None if self.asked else self.asked
            return False
        (news,), self.asked = self.asked, None
        self.told += news["results"]
        self.match, self.heard = news["match"], news["waiting"]
        if self.match and self.sits_down:
            self.avatar = rig.call(self.lobby, "join", self.match)
        return self.sits_down

    def _move(self):
        rig = self.hall.rig
        view = rig.call(self.avatar, "view")
        if view["outcome"]:
            self.avatar.detach()
            self.avatar = self.match = None
        elif view["phase"] == "Turn" and not self.thinking:
            (rival,) = set(view["teams"]) - {self.team}
            numbers = rig.host.find(self.match).world.state.numbers
            wins = self.skill > self.hall.players[rival].skill
            rig.call(self.avatar, "guess", numbers[rival] if wins else numbers[rival] % 9 + 1)
        else:
            return False
        return True


class Hall:
    def __init__(self, test, teams="abcd", absent="", **limits):
        self.rig = Rig(test, **limits)
        self.organiser = self.rig.door("organiser")
        self.rig.tokens |= self.do("enterTeams", [(team, "") for team in teams])["tokens"]
        self.players = {}
        for place, team in enumerate(teams):
            if team not in absent:
                self.arrive(team, -place)

    def arrive(self, team, skill=0):
        self.players[team] = Player(self, team, skill)

    def do(self, name, *args):
        return self.rig.call(self.organiser, name, *args)

    def start_finals(self, rounds=2, knockout=0, again=False, **settings):
        settings = {"max_turns": 4, "bank_seconds": 3_600, **settings}
        return self.do("startFinals", "guessing", settings, rounds, knockout, GRACE, again)

    def step(self):
        acted = [player.act() for player in self.players.values() if player.online]
        self.rig.clock.advance(0)
        return any(acted)

    def run(self, seconds=0):
        for tick in range(int(2 * seconds) + 1):
            self.rig.clock.advance(0.5 * bool(tick))
            for _ in range(10_000):
                if not (self.step() or self.step()):
                    break
            else:
                raise AssertionError("the teams never came to rest")

    def restart(self):
        self.rig.restart()
        self.organiser = self.rig.door("organiser")
        for player in self.players.values():
            if player.online:
                player.connect()

    def report(self):
        return self.rig.call(self.rig.door(), "contest")

    @property
    def stage(self):
        return self.do("contest")["stage"]

    def records(self):
        """Each team's wins, draws and losses, best first."""
        rows = self.do("contest")["standings"]
        return {row["team"]: tuple(row["record"].values()) for row in rows}

    def matches(self, team=None):
        return self.do("contestMatches", team)

    def reasons(self, team=None):
        return [bout["outcome"] and bout["outcome"]["reason"] for bout in self.matches(team)]
