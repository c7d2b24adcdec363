// One match on screen: its picture, its feed, and the controls that move through it.
"use strict";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const TURN_MILLISECONDS = 700;
const FRAME_MILLISECONDS = 40;
const VIEWER_WORDS = { organiser: "Everything", public: "The public" };

/**
 * `source.frame(viewer, which)` gives the frame at a `cursor`, at some `seconds`, or the latest.
 * A source that has live frames also has `view(viewer)`, and hands them to `receive`.
 */
class Theatre {
  constructor(facts, source, query) {
    const asked = query.get("as");
    Object.assign(this, { source, frame: null, latest: null, wanted: null, playing: null });
    this.viewer = facts.viewers.includes(asked) ? asked : facts.viewer;
    this.board = new Board();
    this.onChange = () => {};
    this.build();
    this.describe(facts);
    this.following = this.live;
    this.source.view?.(this.viewer);
    if (/^\d{1,15}$/.test(query.get("at"))) this.go({ cursor: Number(query.get("at")) });
    else if (!this.live) this.go({});
    addEventListener("keydown", (this.onKey = (event) => this.press(event)));
  }

  close() {
    this.playing = this.wanted = null;
    this.closed = true;
    removeEventListener("keydown", this.onKey);
  }

  build() {
    const button = (label, words, onclick) =>
      h("button", { title: label, "aria-label": label.split(" (")[0], onclick }, words);
    this.heading = h("h1");
    this.status = h("span", { className: "badge" });
    this.problem = h("p", { className: "problem", role: "alert" });
    this.viewers = h("select", { onchange: () => this.viewAs(this.viewers.value) });
    this.seat = h("div", { className: "seat" });
    this.feed = h("ol", { className: "feed", "aria-label": "Events, newest first" });
    this.playButton = button("Play or pause (space)", "", () => this.toggle());
    this.endButton = button("Latest (End)", "", () => this.toEnd());
    this.slider = h("input", { type: "range", max: 0, value: 0, "aria-label": "Moment" });
    this.slider.oninput = () => this.go({ cursor: this.slider.valueAsNumber });
    this.position = h("output");
    this.speed = h("select", { "aria-label": "Speed", title: "Speed (+ and -)" });
    fill(this.speed, SPEEDS.map((n) => h("option", { value: n, selected: n === 1 }, `${n}×`)));
    this.linkButton = button("Link to this moment", "Link", () => this.copyLink());
    this.zoomButton = button("Zoom", "Zoom", () => this.toggleZoom());
    this.zoomButton.className = "zoom";
    this.element = h(
      "section",
      { className: "theatre" },
      h("div", { className: "title" }, this.heading, this.status, this.zoomButton, labelled("View as", this.viewers)),
      h("div", { className: "stage" }, this.board.element),
      h("aside", {}, this.problem, this.seat, this.feed),
      h(
        "div",
        { className: "controls" },
        button("Start (Home)", "|◀", () => this.go({ cursor: 0 })),
        button("Step back (←)", "‹", () => this.step("previous")),
        this.playButton,
        button("Step on (→)", "›", () => this.step("next")),
        this.endButton,
        this.slider,
        this.position,
        this.speed,
        this.linkButton,
        button("Full screen (F)", "Full", () => this.toggleFullScreen()),
      ),
    );
  }

  describe(facts) {
    this.facts = facts;
    this.live = Boolean(this.source.view) && !facts.outcome;
    const teams = facts.reserved?.length ? facts.reserved : facts.teams;
    fill(this.heading, facts.title, h("small", {}, teams.join(" v ")));
    const waiting = facts.stage === "waiting";
    const stage = waiting ? "Waiting for players" : this.live ? "Live" : "Unfinished";
    this.status.textContent = facts.outcome ? outcomeWords(facts.outcome) : stage;
    this.status.classList.toggle("live", this.live && !waiting);
    this.endButton.textContent = this.live ? "Live" : "▶|";
    if (String(facts.viewers) !== String([...this.viewers.options].map((o) => o.value))) {
      const words = (value) => (Object.hasOwn(VIEWER_WORDS, value) ? VIEWER_WORDS[value] : value);
      fill(this.viewers, facts.viewers.map((value) => h("option", { value }, words(value))));
    }
    this.viewers.value = this.viewer;
  }

  /** A live frame has come. */
  receive(message) {
    if (message.viewer !== this.viewer) return;
    if (message.error) return this.complain(message.error);
    this.latest = message;
    if (this.following) this.show(message.frame, message.legal);
    else this.showPosition();
  }

  viewAs(viewer) {
    this.viewer = this.viewers.value = viewer;
    this.latest = null;
    this.source.view?.(viewer);
    if (this.following && this.live) this.remember();
    else this.seek({ seconds: this.frame?.at ?? 0 });
  }

  /** Stop at a moment. */
  go(which) {
    this.playing = null;
    this.following = false;
    return this.seek(which);
  }

  /** Asks for one frame at a time, and skips any that were passed in the meantime. */
  seek(which) {
    this.wanted = which;
    return (this.seeking ??= this.fetchWanted().finally(() => (this.seeking = null)));
  }

  async fetchWanted() {
    while (this.wanted) {
      const { wanted, viewer } = this;
      this.wanted = null;
      try {
        const frame = await this.source.frame(viewer, wanted);
        if (viewer === this.viewer && !this.following && !this.closed) this.show(frame);
      } catch (error) {
        this.playing = null;
        this.complain(error.message);
      }
    }
  }

  async step(direction) {
    await this.seeking;
    const cursor = direction === "next" ? this.nextCursor() : this.frame?.previous;
    if (Number.isInteger(cursor)) this.go({ cursor });
  }

  nextCursor() {
    return this.frame && this.frame.cursor < this.last ? this.frame.cursor + 1 : null;
  }

  get last() {
    return Math.max(this.frame?.last ?? 0, this.latest?.frame.last ?? 0);
  }

  toEnd() {
    if (!this.live) return this.go({});
    this.playing = this.wanted = null;
    this.following = true;
    if (this.latest) this.receive(this.latest);
  }

  async toggle() {
    if (this.playing || (this.following && this.live)) {
      this.playing = null;
      this.following = false;
      this.board.offer([]);
      return this.showPosition();
    }
    const run = (this.playing = {});
    this.following = false;
    if (!this.live && this.nextCursor() === null) await this.seek({ cursor: 0 });
    this.showPosition();
    let seconds = this.frame?.at ?? 0;
    while (this.playing === run && this.nextCursor() !== null) {
      const [speed, began] = [Number(this.speed.value), performance.now()];
      await sleep(this.facts.turn_based ? TURN_MILLISECONDS / speed : FRAME_MILLISECONDS);
      if (this.playing !== run) return;
      await this.seek(this.facts.turn_based ? { cursor: this.nextCursor() } : { seconds });
      seconds += ((performance.now() - began) / 1000) * speed;
    }
    if (this.playing === run) this.toEnd();
  }

  show(frame, legal = []) {
    this.frame = frame;
    this.problem.textContent = "";
    this.board.draw(frame, legal);
    fill(this.feed, frame.feed.map((line) => this.feedLine(line, frame)).reverse());
    this.showPosition();
  }

  feedLine({ cursor, at, text, note_by }, frame) {
    const className = `${note_by ? "note" : ""} ${at >= frame.at ? "fresh" : ""}`;
    const when = this.facts.turn_based ? String(cursor) : clockWords(at);
    const time = h("button", { title: "Go to this moment", tabIndex: -1 }, when);
    time.onclick = () => this.go({ cursor });
    const author = note_by && h("b", {}, `Note by ${note_by}: `);
    return h("li", { className }, time, h("span", {}, author, text));
  }

  showPosition() {
    const following = this.following && this.live;
    this.playButton.textContent = this.playing || following ? "❚❚" : "▶";
    this.endButton.classList.toggle("on", following);
    if (!this.frame) return;
    const { cursor, at } = this.frame;
    this.slider.max = this.last;
    if (!this.wanted) this.slider.value = cursor;
    const clock = this.facts.turn_based ? "Event" : `${clockWords(at)} ·`;
    this.position.textContent = `${clock} ${cursor} / ${this.last}`;
    this.element.dataset.cursor = cursor;
    this.onChange();
    // Browsers limit how often the address may change.
    this.remembering ??= setTimeout(() => this.remember(), 350);
  }

  remember(pinned = false) {
    this.remembering = null;
    if (this.closed || this.source.unaddressed) return;
    const query = new URLSearchParams();
    if (pinned || this.viewer !== this.facts.viewer) query.set("as", this.viewer);
    if (this.frame && (pinned || !this.following)) query.set("at", this.frame.cursor);
    history.replaceState(null, "", `#${readAddress().path}${String(query) && "?"}${query}`);
  }

  async copyLink() {
    this.remember(true);
    const link = location.href;
    try {
      await navigator.clipboard.writeText(link);
      this.linkButton.textContent = "Copied";
      setTimeout(() => (this.linkButton.textContent = "Link"), 1500);
    } catch {
      prompt("The link to this moment", link); // A plain http: page has no clipboard.
    }
  }

  /** For a phone, where a picture that fits is too small to read or to play on. */
  toggleZoom() {
    const zoomed = this.board.element.classList.toggle("zoomed");
    this.zoomButton.classList.toggle("on", zoomed);
    this.zoomButton.ariaPressed = zoomed;
  }

  toggleFullScreen() {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen?.();
  }

  complain(sentence) {
    this.problem.textContent = capitalised(sentence);
  }

  press(event) {
    const { key, target } = event;
    const taken =
      target.matches("input:not([type=range]), dialog *") ||
      (target.matches("select") && key.length > 1 && !/^Arrow(Left|Right)$/.test(key)) ||
      (target.matches("button") && key === " ");
    const leap = (share) =>
      this.go({ cursor: Math.max(0, Math.round(this.slider.valueAsNumber + this.last * share)) });
    const shift = (select, by) => select.options[select.selectedIndex + by]?.value;
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step("previous"),
      ArrowRight: () => this.step("next"),
      PageUp: () => leap(-0.1),
      PageDown: () => leap(0.1),
      Home: () => this.go({ cursor: 0 }),
      End: () => this.toEnd(),
      "+": () => (this.speed.value = shift(this.speed, 1) ?? this.speed.value),
      "-": () => (this.speed.value = shift(this.speed, -1) ?? this.speed.value),
      v: () => this.viewAs(shift(this.viewers, 1) ?? this.facts.viewers[0]),
      f: () => this.toggleFullScreen(),
    };
    const action = actions[key === "=" ? "+" : key.length === 1 ? key.toLowerCase() : key];
    if (action && !taken && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      action();
    }
  }
}
