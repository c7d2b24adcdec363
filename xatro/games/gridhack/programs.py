"""The 34 Programs. One more definition here is all that another needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from xatro.games.gridhack import announcements as announce
from xatro.games.gridhack import revelations as reveal
from xatro.games.gridhack.grid import AXES, axis_of
from xatro.games.gridhack.inputs import AXIS, COORD, LOCATION, NICK, OWN_AXIS, PERCENT
from xatro.games.gridhack.program import Flag, Program, Rarity, program
from xatro.games.gridhack.unseen import Blinded, PhantomCast

if TYPE_CHECKING:
    from xatro.games.gridhack.rules import Rules

ONESHOT, ONDEM, PERS = Flag.ONESHOT, Flag.ONDEM, Flag.PERS
NORM, RARE, VRARE = Rarity.NORM, Rarity.RARE, Rarity.VRARE

# Held in the background.

GRID_CLOAK = Program("GridCloak", PERS, NORM)
GRID_CLOAK_II = Program("GridCloakII", PERS, RARE)
ROOTKIT = Program("Rootkit", PERS, RARE)
GOTCHA = Program("Gotcha", PERS, RARE)
GOTCHA_II = Program("GotchaII", PERS, VRARE, needs_rootkit=True)
IRON_BOOTS = Program("IronBoots", PERS, RARE, spent_quietly=True)
BIFURCATOR = Program("Bifurcator", PERS, RARE)

# Finding Rivals.


@program("Peekaboo", ONESHOT, NORM, NICK, AXIS)
def peekaboo(game: Rules, user: str, rival: str, axis: str) -> None:
    game.locate(rival, axis, to=user)


@program("PeekabooII", ONESHOT, RARE, NICK, AXIS)
def peekaboo_ii(game: Rules, user: str, rival: str, axis: str) -> None:
    game.locate(rival, axis, to=user)
    game.locate(user, axis, to=rival)


@program("PeekabooIII", ONESHOT, VRARE, AXIS)
def peekaboo_iii(game: Rules, user: str, axis: str) -> None:
    for team in game.living():
        game.expose(team, axis)


@program("P2PSnitch", ONESHOT, NORM, NICK)
def p2p_snitch(game: Rules, user: str, rival: str) -> None:
    game.locate(rival, to=user)
    if not game.has(user, ROOTKIT):
        game.locate(user, to=rival)


@program("LineLeak", PERS, NORM)
def line_leak(game: Rules, user: str) -> None:
    game.emit(announce.HackersMarked(user, (game.after(user),)))


@program("LineLeakII", PERS, RARE)
def line_leak_ii(game: Rules, user: str) -> None:
    game.emit(announce.HackersMarked(user, tuple(game.living())))


@program("EagleEye", ONDEM, VRARE, needs_rootkit=True)
def eagle_eye(game: Rules, user: str) -> None:
    for team in game.living():
        game.expose(team)


# Shots.


@program("SilverBullet", ONESHOT, NORM, NICK, COORD)
def silver_bullet(game: Rules, user: str, rival: str, guess: str) -> None:
    if rival in game.found_in(game.grid.places[guess]):
        game.shoot(user, [rival])
    else:
        game.emit(announce.ProgramFailed(user, "SilverBullet", "the guess was wrong"))
        game.expose(user, axis_of(guess))


@program("SilverBulletII", ONESHOT, RARE, COORD)
def silver_bullet_ii(game: Rules, user: str, line: str) -> None:
    if not game.shoot(user, game.found_in(game.grid.places[line])):
        game.emit(announce.ProgramFailed(user, "SilverBulletII", "nobody was Hacked"))
        game.expose(user)


@program("SilverBulletIII", ONESHOT, VRARE, LOCATION)
def silver_bullet_iii(game: Rules, user: str, location: str) -> None:
    if not game.shoot(user, game.found_in([location, *game.grid.in_view(location)])):
        game.eject([user], "missed")


# Reading and mending the Grid.


@program("SectorReboot", ONDEM, NORM)
def sector_reboot(game: Rules, user: str) -> None:
    game.emit(reveal.SectorRebooted(user))


@program("GridReboot", ONDEM, VRARE)
def grid_reboot(game: Rules, user: str) -> None:
    game.emit(announce.GridRebooted())


@program("BirdsEye", ONDEM, NORM)
def birds_eye(game: Rules, user: str) -> None:
    view = game.grid.in_view(game.location(user))
    holes = tuple(location for location in view if location in game.state.floor.holes)
    game.emit(reveal.ViewScanned(user, holes, game.programs_in(view)))


@program("BirdsEyeII", ONDEM, RARE)
def birds_eye_ii(game: Rules, user: str) -> None:
    programs = game.programs_in(game.grid.locations)
    if game.has(user, ROOTKIT):
        game.emit(reveal.ProgramsRevealed(user, programs))
    else:
        game.emit(announce.ProgramsAnnounced(programs))


# Escapes and extra turns.


@program("ESC", ONDEM, NORM)
def esc(game: Rules, user: str) -> None:
    if empty := game.empty_spaces():
        game.emit(announce.HackerEscaped(user, game.location(user)))
        game.enter(user, game.chance.choice(empty))
        game.expose(user, game.chance.choice(AXES))
    else:
        game.emit(announce.ProgramFailed(user, "ESC", "there is no empty space"))


@program("ESCII", ONDEM, RARE)
def esc_ii(game: Rules, user: str) -> None:
    # There is always another space, since a Rival stands on one.
    barred = game.state.floor.holes | {game.location(user)}
    spaces = [location for location in game.grid.locations if location not in barred]
    game.enter(user, game.chance.choice(spaces), quietly=True)


@program("TimeWarp", ONESHOT, NORM)
def time_warp(game: Rules, user: str) -> None:
    game.emit(announce.TimeWarped(user, "turn"))


@program("TimeWarpII", ONESHOT, VRARE)
def time_warp_ii(game: Rules, user: str) -> None:
    game.emit(announce.TimeWarped(user, "run"))


# Deceptions.


@program("BlindFold", PERS, NORM)
def blind_fold(game: Rules, user: str) -> None:
    for rival in game.rivals(user):
        game.emit(Blinded(rival))


@program("Shroomz", PERS, NORM)
def shroomz(game: Rules, user: str) -> None:
    for rival in game.rivals(user):
        game.emit(PhantomCast(rival, user))


@program("ShroomzII", PERS, RARE, NICK)
def shroomz_ii(game: Rules, user: str, chosen: str) -> None:
    for rival in game.rivals(user):
        game.emit(PhantomCast(rival, user if rival == chosen else chosen))


# Blasts.


@program("ChaoticCorruption", ONESHOT, VRARE, PERCENT)
def chaotic_corruption(game: Rules, user: str, percent: str) -> None:
    locations = game.grid.locations
    count = (len(locations) * int(percent) + 99) // 100
    game.emit(announce.GridCorrupted(user, int(percent)))
    game.blast(game.chance.sample(locations, count))


@program("Tangelo", ONESHOT, VRARE, needs_rootkit=True)
def tangelo(game: Rules, user: str) -> None:
    taken = game.state.standing().values()
    game.emit(announce.GridCollapsed())
    game.blast([location for location in game.grid.locations if location not in taken])


@program("Dynamite", ONESHOT, NORM, OWN_AXIS)
def dynamite(game: Rules, user: str, axis: str) -> None:
    game.blast(game.grid.line(game.location(user), axis), known_to=user)


@program("DoubleDynamite", ONESHOT, VRARE)
def double_dynamite(game: Rules, user: str) -> None:
    game.blast(game.grid.in_view(game.location(user)), known_to=user)
    if game.playing(user):
        game.acquire(user, GRID_CLOAK_II)


@program("CrashLanding", ONESHOT, NORM)
def crash_landing(game: Rules, user: str) -> None:
    game.blast(game.grid.around(game.location(user), corners=False), known_to=user)


@program("CrashLandingII", ONESHOT, RARE)
def crash_landing_ii(game: Rules, user: str) -> None:
    game.blast(game.grid.around(game.location(user), corners=True), known_to=user)


PROGRAMS = {p.name: p for p in list(globals().values()) if isinstance(p, Program)}
BY_LOWER_NAME = {name.lower(): p for name, p in PROGRAMS.items()}
