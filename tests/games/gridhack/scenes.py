"""Matches in a chosen position. The order of turns is ann, bob, cy."""

from tests.table import Table
from xatro.games.gridhack import Gridhack
from xatro.games.gridhack.announcements import ProgramAcquired
from xatro.games.gridhack.revelations import Placed
from xatro.games.gridhack.sight import fresh_view
from xatro.games.gridhack.unseen import HolesOpened, ProgramPreloaded


class Scene(Table):
    """Each Hacker is a location, then the Programs held. `lying` is like `C4:ESC D1:ESC`."""

    def __init__(self, ann="C3", bob="F6", cy="H8", holes="", lying="", **settings):
        hackers = {team: at for team, at in {"ann": ann, "bob": bob, "cy": cy}.items() if at}
        names = list(hackers)
        settings = {"players": len(names), "interval": 1000, "people": True, **settings}
        super().__init__(Gridhack, names, **settings)
        self.state.order = tuple(names)
        for team, text in hackers.items():
            location, *held = text.split()
            self.given(Placed(team, location), *(ProgramAcquired(team, p, True) for p in held))
        self.given(HolesOpened(tuple(holes.split())))
        self.given(*(ProgramPreloaded(*item.split(":")[::-1]) for item in lying.split()))
        self.state.mover, self.state.prompt = "ann", None
        self.given(fresh_view(self.world.game, "ann"))
        self.start = len(self.world.log)

    def said(self, team=None):
        """What was announced since the position was set, or what was revealed to `team`."""
        log, rules = self.world.log, self.world.rulebook
        places = log.places(self.world.viewer(self.bot(team or "ann")))
        pairs = zip(places, self.told(team or "ann"), strict=True)
        heard = [t for p, t in pairs if p >= self.start and log.audiences[p] == (team or "/")]
        return " ".join(filter(None, map(rules.describe, heard)))

    def look(self, team):
        return self.call(team, "play", "look")

    def held(self, team):
        return self.state.hackers[team].held

    @property
    def holes(self):
        return " ".join(sorted(self.state.floor.holes))


def found(program, *lines, **position):
    """Ann moves from C3 onto `program` at C4, and then the lines are played."""
    scene = Scene(lying=f"C4:{program} {position.pop('lying', '')}", **position)
    scene.play("C4", *lines)
    return scene


def played(*lines, **position):
    scene = Scene(**position)
    scene.play(*lines)
    return scene
