// The served page's frame: who is signed in, and which view the address asks for.
//
// A token is kept by this tab and sent only over the socket. It is never in a cookie, so no
// other site can make the browser use it.
"use strict";

const routes = [];
const app = { link: null, team: null, server: null, games: [], visit: null, notice: "", ticket: null };

/** Add a view. `show(visit, ...groups)` gets what `pattern` captured from the path after the #. */
function route(pattern, show) {
  routes.push({ pattern, show });
}

/** One showing of a view, which ends when the address or the connection changes. */
class Visit {
  constructor(query) {
    Object.assign(this, { query, over: false, cleanups: [], spectated: new Map() });
  }

  show(...content) {
    if (!this.over) fill(byId("main"), ...content);
  }

  atEnd(cleanup) {
    if (this.over) cleanup();
    else this.cleanups.push(cleanup);
  }

  /** Run `refresh` now, and again and again while the visit lasts. */
  async every(milliseconds, refresh) {
    await refresh();
    const timer = setInterval(() => document.hidden || refresh().catch(() => {}), milliseconds);
    this.atEnd(() => clearInterval(timer));
  }

  /** Have `receive` called with each of this viewer's live frames. */
  async spectate(match, viewer, receive) {
    if (this.over) return;
    this.spectated.set(match, receive);
    await app.link.call("spectate", match, viewer);
  }

  lookAway(match) {
    if (this.spectated.delete(match)) app.link.call("lookAway", match).catch(() => {});
  }

  end() {
    this.over = true;
    for (const match of this.spectated.keys()) this.lookAway(match);
    for (const cleanup of this.cleanups) cleanup();
  }
}

async function showAddress() {
  if (takeTicket()) return app.link.connect();
  const { path, query } = readAddress();
  app.visit?.end();
  const visit = (app.visit = new Visit(query));
  try {
    const found = routes.find(({ pattern }) => pattern.test(path));
    if (!found) throw new Error("there is nothing at this address");
    await found.show(visit, ...found.pattern.exec(path).slice(1));
  } catch (error) {
    if (error.code === "lost") return;
    const problem = h("p", { className: "problem", role: "alert" }, capitalised(error.message));
    visit.show(h("div", { className: "home" }, problem, h("a", { href: "#/" }, "All matches")));
  }
}

/** Move the ticket of the organiser's link out of the address, for `enter` to redeem. */
function takeTicket() {
  const [, ticket] = /^\/organiser\/([^/]+)$/.exec(readAddress().path) ?? [];
  if (ticket) {
    app.ticket = ticket;
    history.replaceState(null, "", "#/");
  }
  return Boolean(ticket);
}

async function redeemTicket() {
  await app.link.call("loginAnonymous");
  try {
    keepLogin("organiser", await app.link.call("redeem", app.ticket));
  } catch (error) {
    if (error.code === "lost") throw error;
    app.notice = `Not signed in as organiser: ${error.message}`;
  }
  app.ticket = null;
}

/** A guest has no other record of its token, so the browser keeps that one beyond the tab. */
function keepLogin(...login) {
  sessionStorage.xatroLogin = JSON.stringify(login);
  if (login[0]?.startsWith("web:")) localStorage.xatroLogin = sessionStorage.xatroLogin;
}

async function enter() {
  app.team = null;
  app.notice = "";
  if (app.ticket) await redeemTicket();
  const login = JSON.parse(sessionStorage.xatroLogin ?? localStorage.xatroLogin ?? "[]");
  try {
    if (login.length) app.team = await app.link.call("login", ...login);
  } catch (error) {
    if (error.code === "lost") return;
    app.notice = `Not signed in as ${login[0]}: ${error.message}`;
    if (error.code === "bad-token") forgetLogin();
  }
  if (!app.team) await app.link.call("loginAnonymous");
  [app.server, app.games] = await Promise.all([app.link.call("server"), app.link.call("games")]);
  showTop();
  await showAddress();
}

function forgetLogin() {
  if (localStorage.xatroLogin === (sessionStorage.xatroLogin ?? localStorage.xatroLogin)) {
    localStorage.removeItem("xatroLogin");
  }
  keepLogin();
}

function showTop() {
  const signOut = () => {
    forgetLogin();
    app.link.connect();
  };
  const onclick = app.team ? signOut : async () => (await signIn()) && showAddress();
  fill(
    byId("top"),
    h("a", { className: "brand", href: "#/" }, "xatro"),
    h("nav", {}, h("a", { href: "#/" }, "Matches"), h("a", { href: "#/live" }, "Live"), h("a", { href: "contest" }, "Contest")),
    h("span", { className: "problem", role: "alert" }, app.notice),
    app.team && h("span", { className: "who" }, app.team),
    app.server && h("button", { onclick }, app.team ? "Sign out" : "Sign in"),
  );
}

/** Ask for a guest's name or a team's token. Gives whether the person signed in. */
function signIn() {
  const name = h("input", { required: true, maxLength: 24, autocomplete: "nickname" });
  const team = h("input", { required: true, autocapitalize: "off", autocomplete: "username" });
  const token = h("input", { required: true, type: "password", autocomplete: "current-password" });
  const problem = h("p", { className: "problem", role: "alert" });
  const form = (words, getLogin, ...fields) => {
    const onsubmit = async (event) => {
      event.preventDefault();
      try {
        const login = await getLogin();
        app.team = await app.link.call("login", ...login);
        app.notice = "";
        keepLogin(...login);
        showTop();
        dialog.close("signed in");
      } catch (error) {
        problem.textContent = capitalised(error.message);
      }
    };
    return h("form", { onsubmit }, fields, h("button", { className: "primary" }, words));
  };
  const asGuest = () => app.link.call("registerGuest", name.value.trim().replace(/\s+/g, "-"));
  const asTeam = () => [team.value.trim(), token.value.trim()];
  const dialog = h(
    "dialog",
    {},
    h("h2", {}, "Who is playing?"),
    app.server.registration === "open" && form("Play as a guest", asGuest, labelled("Your name", name)),
    form("Sign in as a team", asTeam, labelled("Team", team), labelled("Token", token)),
    problem,
    h("button", { onclick: () => dialog.close() }, "Cancel"),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(Boolean(dialog.returnValue));
    };
  });
}

const canPlay = async () => (app.team && app.team !== "organiser") || (await signIn());

addEventListener("DOMContentLoaded", () => {
  takeTicket();
  showTop();
  app.link = new Link({
    onOpen: () => enter().catch((error) => error.code === "lost" || reportError(error)),
    onFrame: (message) => app.visit?.spectated.get(message.match)?.(message),
    onLost: () => {
      app.notice = "The server cannot be reached. Trying again…";
      showTop();
    },
  });
  addEventListener("hashchange", showAddress);
});
