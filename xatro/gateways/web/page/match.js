// The views of one hosted match: by its id, and whichever is live, for a projector.
"use strict";

const RESULT_MILLISECONDS = 4000;

const seatKey = (match) => `xatroSeat ${app.server.id} ${app.team} ${match}`;
const rememberSeat = (match) => sessionStorage.setItem(seatKey(match), "taken");

route(/^\/match\/(\d+)$/, showMatch);

route(/^\/live$/, async (visit) => {
  const waiting = h("p", { className: "faint" }, "The next match will show here when it starts.");
  visit.show(h("div", { className: "home" }, waiting));
  let [inner, theatre, endedAt] = [null, null, null];
  visit.atEnd(() => inner?.end());
  await visit.every(1000, async () => {
    if (inner && !theatre?.facts.outcome) return;
    if (inner && performance.now() < (endedAt ??= performance.now()) + RESULT_MILLISECONDS) return;
    const matches = await app.link.call("matches", null, true);
    const playing = matches.filter(({ stage }) => stage === "playing");
    const next = playing.find(({ label }) => label !== "friendly") ?? playing[0];
    if (!next || visit.over) return;
    inner?.end();
    [inner, theatre, endedAt] = [new Visit(new URLSearchParams()), null, null];
    visit.spectated = inner.spectated;
    theatre = await showMatch(inner, next.match, { unaddressed: true });
  });
});

async function showMatch(visit, match, { unaddressed = false } = {}) {
  const askFacts = () => app.link.call("viewpoints", match);
  let facts = await askFacts();
  // Sitting down would replace a team's own program, so it takes a click unless a person sat here.
  const mine = app.team?.startsWith("web:") && facts.teams.includes(app.team);
  let avatar = null;
  if (!facts.outcome && !unaddressed && (mine || sessionStorage.getItem(seatKey(match)))) {
    sessionStorage.removeItem(seatKey(match));
    avatar = await sit(visit, match);
    facts = await askFacts();
  }
  if (visit.over) return null;

  const source = {
    unaddressed,
    frame: (viewer, kwargs) => app.link.send({ call: "frame", args: [match, viewer], kwargs }),
    view: (viewer) => visit.spectate(match, viewer, receive).catch((e) => theatre.complain(e.message)),
  };
  const theatre = new Theatre(facts, source, visit.query);
  const seat = avatar && new Seat(theatre.board, play);
  visit.atEnd(() => theatre.close());
  document.title = `${facts.title} #${match} · xatro`;

  async function play(line) {
    const send = () => app.link.send({ on: avatar, call: "play", args: [line] });
    if (!theatre.following) theatre.toEnd();
    return send().catch(async (error) => {
      if (error.code !== "replaced") throw error;
      avatar = await sit(visit, match); // Another tab had taken the seat.
      return send();
    });
  }

  function receive(message) {
    theatre.receive(message);
    if (!facts.outcome && (message.finished || facts.stage === "waiting")) refresh().catch(() => {});
  }

  async function refresh() {
    if (facts.outcome) return;
    facts = await askFacts();
    theatre.describe(facts);
    showSeat();
    // The same moment again, now that it may have the team's notes.
    if (facts.outcome && theatre.following) theatre.go({});
  }

  function showSeat() {
    const { outcome, stage, label, teams, reserved } = facts;
    const free = stage === "waiting" && (!reserved.length || reserved.includes(app.team));
    let content = null;
    if (!outcome && seat) content = stage === "waiting" && !reserved.length ? invitation : seat.element;
    else if (!outcome && label === "friendly" && (free || teams.includes(app.team))) content = takeSeat;
    if (theatre.seat.firstChild !== content) fill(theatre.seat, content);
  }

  const address = `${location.origin}${location.pathname}#/match/${match}`;
  const invitation = h("p", {}, "Send your friend this link: ", h("code", {}, address));
  const takeSeat = h("button", { className: "primary" }, "Take a seat");
  takeSeat.onclick = async () => {
    if (!(await canPlay())) return;
    rememberSeat(match);
    history.replaceState(null, "", address);
    showAddress();
  };
  theatre.onChange = () => {
    const away = !theatre.following || theatre.viewer !== app.team;
    const idle = away ? "Go to your own live view to play" : "Waiting for the others";
    seat?.offer([...theatre.board.legal], app.team, idle);
  };
  showSeat();
  visit.show(theatre.element);
  await visit.every(3000, refresh);
  return theatre;
}

async function sit(visit, match) {
  const { avatar } = await app.link.call("sit", match);
  const socket = app.link.socket;
  rememberSeat(match);
  visit.atEnd(() => socket === app.link.socket && app.link.call("release", avatar).catch(() => {}));
  return avatar;
}
