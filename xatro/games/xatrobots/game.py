"""The game as the engine meets it."""

from random import Random

from xatro.engine import OVER, Bot, Call, View, Viewer
from xatro.games.xatrobots import picture, projection, samples, text
from xatro.games.xatrobots.events import EVENTS
from xatro.games.xatrobots.events.bots import BotEnlisted
from xatro.games.xatrobots.events.match import BoardLaid, CountdownBegan, TeamDisbanded
from xatro.games.xatrobots.phases import (
    CAPTAIN,
    IN_PLAY,
    ON_DECK,
    PRE_START,
    ICaptain,
    IInPlay,
    IOnDeck,
    IPreStart,
)
from xatro.games.xatrobots.rules import Rules


class Xatrobots(Rules):
    """Teams of bots lend each other energy to take every pylon, in real time."""

    name = "xatrobots"
    title = "Xatrobots"
    credit = "After xatrobot, by iffy."
    seats = "teams"
    phases = {PRE_START: IPreStart, CAPTAIN: ICaptain, IN_PLAY: IInPlay, ON_DECK: IOnDeck}
    events = EVENTS

    def phase_of(self, bot: Bot) -> str:
        if bot.team in self.state.out:
            return OVER
        robot = self.state.robots.get(bot.id)
        return robot.phase if robot else ON_DECK

    def bots_per_team(self) -> int:
        return self.settings.max_bots

    def on_create(self) -> None:
        settings, chance = self.settings, self.chance
        counts = range(settings.materials_min, settings.materials_max + 1)
        rows = (tuple(chance.choices(counts, k=settings.columns)) for _ in range(settings.rows))
        self.emit(BoardLaid(tuple(rows), chance.token()))

    def on_join(self, bot: Bot) -> None:
        if bot.team not in self.state.out:
            self.emit(BotEnlisted(bot.id, bot.team not in self.state.captains, self.chance.token()))

    def on_leave(self, team: str) -> None:
        self.emit(TeamDisbanded(team))

    def on_start(self) -> None:
        self.emit(CountdownBegan(self.now + self.settings.prestart_seconds))

    def project(self, viewer: Viewer) -> View:
        return projection.project(self.state, viewer, self.now)

    def sample_call(self, random: Random) -> Call | None:
        return samples.sample_call(self.state, self.actor.id, random)

    @classmethod
    def display(cls, view: View) -> str:
        return text.display(view)

    @classmethod
    def picture(cls, view: View) -> str:
        return picture.draw(view)

    def redraw(self, viewer: Viewer, random: Random) -> None:
        projection.redraw(self.state, viewer, random)
