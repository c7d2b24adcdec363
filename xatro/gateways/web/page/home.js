// The front view: live matches, a form to start playing, and finished matches.
"use strict";

const LISTED = 25;
const PREVIEWS = 3;

const titleOf = (game) => app.games.find(({ name }) => name === game)?.title ?? game;
const seatsOf = ({ reserved, teams }) => (reserved.length ? reserved : teams).join(" v ");

route(/^\/$/, async (visit) => {
  document.title = "xatro";
  const previews = new Previews(visit);
  const [live, finished] = [h("div"), h("div")];
  let [shown, wanted] = ["", LISTED];

  async function refresh() {
    const [playing, past] = await Promise.all([app.link.call("matches", null, true), pastMatches(wanted)]);
    const listing = JSON.stringify([playing, past, wanted]);
    if (listing === shown) return;
    shown = listing;
    const featured = playing.filter(({ stage }) => stage === "playing").slice(0, PREVIEWS);
    previews.show(featured);
    const none = h("p", { className: "faint" }, "Nothing is being played. Start a match below, or run a bot with ", h("code", {}, "xatro join"), ".");
    fill(live, playing.length ? matchList(playing.filter((m) => !featured.includes(m))) : none);
    const more = h("button", { onclick: () => refresh((wanted *= 4)) }, "Show older matches");
    const noPast = h("p", { className: "faint" }, "No match has finished yet.");
    fill(finished, past.length ? matchList(past.slice(0, wanted)) : noPast, past.length > wanted && more);
  }

  await visit.every(2000, refresh);
  visit.show(
    h(
      "div",
      { className: "home" },
      h("h2", {}, "Live"),
      previews.element,
      live,
      app.games.some((game) => game.turn_based) && [h("h2", {}, "Play"), challengeForm()],
      h("h2", {}, "Finished"),
      finished,
    ),
  );
});

/** More than `count` finished matches, newest first, if there are so many. */
async function pastMatches(count) {
  const past = [];
  for (let before = null; past.length <= count; ) {
    const page = await app.link.call("matches", before);
    if (!page.length) break;
    past.push(...page.filter(({ stage }) => stage === "finished"));
    before = page.at(-1).match;
  }
  return past;
}

function matchList(matches) {
  const row = (match) => {
    const open = match.label === "friendly" && !match.reserved.length;
    const stage = match.stage === "playing" ? "Live" : open ? "A seat is free" : "Waiting for players";
    return h(
      "a",
      { href: `#/match/${match.match}` },
      h("span", { className: "faint" }, `#${match.match}`),
      h("b", {}, titleOf(match.game)),
      h("span", {}, seatsOf(match)),
      h("span", { className: "faint" }, match.outcome ? outcomeWords(match.outcome) : stage),
    );
  };
  return h("div", { className: "matches" }, matches.map(row));
}

/** Small live pictures, each a link to its match. */
class Previews {
  constructor(visit) {
    Object.assign(this, { visit, cards: new Map(), element: h("div", { className: "previews" }) });
  }

  show(matches) {
    const cards = new Map(matches.map((m) => [m.match, this.cards.get(m.match) ?? this.card(m)]));
    for (const id of this.cards.keys()) if (!cards.has(id)) this.visit.lookAway(id);
    this.cards = cards;
    fill(this.element, [...cards.values()]);
  }

  card(match) {
    const board = new Board();
    const draw = ({ frame }) => frame && board.draw(frame);
    app.link
      .call("viewpoints", match.match)
      .then(({ viewer }) => this.visit.spectate(match.match, viewer, draw))
      .catch(() => {});
    const caption = h("p", {}, h("b", {}, titleOf(match.game)), " ", seatsOf(match));
    return h("a", { href: `#/match/${match.match}` }, board.element, caption);
  }
}

function challengeForm() {
  const games = app.games.filter((game) => game.turn_based);
  const game = h("select", {}, games.map(({ name, title }) => h("option", { value: name }, title)));
  const [rival, preset] = [h("select"), h("select")];
  const first = h("select", {}, h("option", {}, "First"), h("option", {}, "Last"));
  const [summary, problem] = [h("p", { className: "faint" }), h("p", { className: "problem" })];
  rival.onchange = () => (first.disabled = !rival.value);
  game.onchange = () => {
    const chosen = games[game.selectedIndex];
    const bots = chosen.bots.map((bot) => h("option", { value: bot }, `The ${bot} bot`));
    fill(rival, bots, h("option", { value: "" }, "A friend"));
    const presets = chosen.presets.map((value) => h("option", { value }, value));
    fill(preset, h("option", { value: "" }, "This server's"), presets);
    summary.textContent = chosen.summary;
    rival.onchange();
  };
  game.onchange();
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!(await canPlay())) return;
    try {
      const settings = preset.value ? { preset: preset.value } : {};
      const choices = [game.value, rival.value || null, first.value === "First", settings];
      const match = await app.link.call("challenge", ...choices);
      rememberSeat(match);
      location.hash = `/match/${match}`;
    } catch (error) {
      problem.textContent = capitalised(error.message);
    }
  };
  const fields = { Game: game, Against: rival, "Your seat": first, Settings: preset };
  return h(
    "form",
    { className: "challenge", onsubmit },
    Object.entries(fields).map(([words, control]) => labelled(words, control)),
    h("button", { className: "primary" }, "Start"),
    summary,
    problem,
  );
}
