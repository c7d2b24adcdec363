// The contest, for a projector. It is always a guest, whoever has signed in to the main page,
// and it draws only matches that have ended. So it shows nothing that a contestant cannot ask for.
"use strict";

const ROWS_PER_PAGE = 32;
const PAGE_SECONDS = 10;
const REPLAY_FRAMES = 80;
const FRAME_MILLISECONDS = 180;
const STAGES = {
  none: "No contest is on",
  roster: "Teams are joining",
  ladder: "Practice ladder",
  "round-robin": "Round robin",
  knockout: "Knockout",
  finished: "Final standings",
  closed: "Closed",
};

const heading = h("h1");
const notice = h("span", { className: "problem", role: "status" });
const table = h("table");
const caption = h("p", { className: "caption" });
const board = new Board();
const below = h("div", { className: "below" });
let contest = null;

const words = (code) => code.replaceAll("-", " ");
const cell = (className, ...content) => h("td", { className }, ...content);
const nameOf = (team) => h("bdi", {}, contest.display_names[team] || team);

function condition({ state, failing, forfeits_in }) {
  const here = state === "ready" || state === "playing";
  if (here && failing === "absent") failing = null; // It missed its last match, and is back.
  const kind = failing ? "failing" : here ? "here" : "away";
  const mark = { failing: "✕", here: "●", away: "○" }[kind];
  const said = [
    (!failing || !(here || state === "connected")) && state,
    forfeits_in !== undefined && (forfeits_in ? `forfeits in ${forfeits_in} s` : "forfeiting"),
    failing && words(failing),
  ];
  return cell(`condition ${kind}`, `${mark} ${said.filter(Boolean).join("; ")}`);
}

function row({ place, team, rating, margin, record }) {
  const rated = typeof rating === "number";
  return h(
    "tr",
    {},
    cell("number", rated && String(place)),
    cell("team", h("b", {}, team), contest.display_names[team] && nameOf(team)),
    cell("number", rated && rating.toFixed(0)),
    cell("margin", rated && `±${margin.toFixed(0)}`),
    cell("number", rated && `${record.wins}–${record.draws}–${record.losses}`),
    condition(contest.teams[team]),
  );
}

function showStandings() {
  const all = [...contest.standings, ...contest.disqualified.map((team) => ({ team }))];
  const pages = Math.ceil(all.length / ROWS_PER_PAGE) || 1;
  const size = Math.ceil(all.length / pages);
  const page = Math.floor(Date.now() / 1000 / PAGE_SECONDS) % pages;
  const titles = { "": "number", Team: "team", Rating: "number", "95%": "margin" };
  const columns = Object.entries({ ...titles, "W–D–L": "number", Bot: "condition" });
  table.style.setProperty("--rows", Math.max(size, 18) + 1);
  fill(
    table,
    all.length && h("tr", {}, columns.map(([title, className]) => h("th", { className }, title))),
    all.slice(page * size, (page + 1) * size).map(row),
  );
}

function tie({ teams, points, winner, grounds, bye }) {
  const side = (team, seat) =>
    h(
      "p",
      { className: `row ${!team || (winner && winner !== team) ? "faint" : ""}` },
      h("span", {}, team ?? (bye ? "bye" : "…")),
      points && h("b", {}, String(points[seat])),
    );
  const why = grounds && h("p", { className: "grounds" }, `${winner} wins: ${grounds}`);
  return h("div", { className: "tie" }, teams.map(side), why);
}

function result({ teams, outcome, played, failures }) {
  const [first = [], second = []] = outcome.ranking;
  const said = second.length ? `${first} beat ${second}` : teams.join(first.length ? " drew with " : " v ");
  const why = failures[second[0]]?.kind ?? outcome.reason;
  const how = second.length && !played ? " by forfeit" : "";
  return h("p", {}, said + how, h("span", { className: "faint" }, ` · ${words(why)}`));
}

function showBelow() {
  // Three rounds fit: the earliest that is undecided, and those after it.
  const rounds = contest.knockout.filter(({ ties }) => ties.length <= 4 || ties.some((t) => !t.winner));
  const column = ({ title, ties }) =>
    h("div", { className: ties.length > 4 ? "wide" : "" }, h("h2", {}, capitalised(title)), ties.map(tie));
  below.classList.toggle("bracket", rounds.length > 0);
  fill(below, rounds.length ? rounds.slice(0, 3).map(column) : contest.recent.slice(0, 5).map(result));
}

function show() {
  const { stage, game, progress, champion, teams } = contest;
  const states = Object.values(teams).map(({ state }) => state);
  const connected = states.filter((state) => ["ready", "playing", "connected", "sitting out"].includes(state));
  const facts = [
    game,
    progress && `${progress.played} of ${progress.total} matches`,
    states.length && `${connected.length} of ${states.length} teams connected`,
  ];
  fill(
    heading,
    STAGES[stage],
    champion && h("span", { className: "champion" }, "Champion: ", nameOf(champion)),
    h("small", {}, facts.filter(Boolean).join(" · ")),
  );
  showStandings();
  showBelow();
}

async function replay({ match, teams, outcome }) {
  const frameAt = (cursor) => link.call("frame", match, "organiser", cursor, null, cursor);
  const title = [h("span", { className: "badge" }, `Replay of match ${match}`), teams.join(" v ")];
  let frame = await frameAt(0);
  fill(caption, title);
  for (let step = 1; frame.next !== null; step++) {
    const cursor = Math.max(frame.next, Math.ceil((frame.last * step) / REPLAY_FRAMES));
    [frame] = await Promise.all([frameAt(cursor), sleep(FRAME_MILLISECONDS)]);
    board.draw(frame);
  }
  fill(caption, title, h("b", {}, outcomeWords(outcome)));
  await sleep(3000);
}

async function keepReplaying() {
  const shown = new Set();
  for (;;) {
    const played = (contest?.recent ?? []).filter((bout) => bout.played);
    const whole = played.filter((bout) => !Object.keys(bout.failures).length);
    const choices = whole.length ? whole : played;
    if (choices.every(({ match }) => shown.has(match))) shown.clear();
    const next = choices.find(({ match }) => !shown.has(match));
    if (next) {
      shown.add(next.match);
      await replay(next).catch(() => {}); // The heading says if the server has gone.
    } else {
      board.draw({ text: "" });
      fill(caption, h("span", { className: "faint" }, "Each match is shown once it has ended."));
    }
    await sleep(500);
  }
}

async function refresh() {
  contest = await link.call("contest");
  fill(notice);
  show();
}

const link = new Link({
  onOpen: () => link.call("loginAnonymous").then(refresh).catch(reportError),
  onLost: () => fill(notice, "Waiting for the server…"),
});
fill(
  byId("main"),
  h(
    "section",
    { className: "projector" },
    h("header", { className: "row" }, heading, notice),
    h("div", {}, table),
    h("aside", {}, caption, board.element, below),
  ),
);
setInterval(() => refresh().catch(() => {}), 1000);
keepReplaying();
