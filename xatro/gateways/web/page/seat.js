// A person's controls: a line to type, the legal lines, and what the game said back.
"use strict";

const MOST_SUGGESTIONS = 300;
const MOST_BUTTONS = 6;

/** `play(line)` sends a line and gives its answer. It also takes the board's clicks. */
class Seat {
  constructor(board, play) {
    Object.assign(this, { play, board, busy: false });
    board.onLine = (line) => this.enter(line);
    this.state = h("strong", { role: "status" });
    this.answer = h("pre", { className: "answer", role: "status" });
    this.choices = h("div", { className: "choices" });
    this.suggestions = h("datalist", { id: "legal" });
    this.input = h("input", { "aria-label": "Your line", autocapitalize: "off", maxLength: 1024 });
    this.input.setAttribute("list", "legal");
    this.input.autocomplete = "off";
    const onsubmit = async (event) => {
      event.preventDefault();
      if (this.input.value.trim() && (await this.enter(this.input.value))) this.input.value = "";
    };
    const resign = () => confirm("Give up this match?") && this.enter("resign");
    this.element = h(
      "div",
      {},
      h("div", { className: "row" }, this.state, h("button", { onclick: resign }, "Resign")),
      this.choices,
      h("form", { className: "row", onsubmit }, this.input, h("button", {}, "Send")),
      this.suggestions,
      this.answer,
    );
  }

  offer(legal, team, idle) {
    this.state.textContent = legal.length ? "Your turn: click or type" : idle;
    this.element.classList.toggle("to-move", legal.length > 0);
    const example = legal.find((line) => !line.split(" ").includes(team));
    this.input.placeholder = example ? `such as: ${example}` : "";
    fill(this.suggestions, legal.slice(0, MOST_SUGGESTIONS).map((value) => h("option", { value })));
    const button = (line) => h("button", { onclick: () => this.enter(line) }, line);
    fill(this.choices, legal.length <= MOST_BUTTONS && legal.map(button));
  }

  /** Whether the line was accepted. */
  async enter(line) {
    if (this.busy) return false;
    this.busy = true;
    try {
      // A question's answer is text. A move's is told by the feed.
      const move = this.board.legal.has(line);
      const answer = [await this.play(line)].flat();
      const text = !move && answer.every((part) => typeof part === "string");
      this.say(text ? answer.join("\n") : "", false);
      return true;
    } catch (error) {
      this.say(capitalised(error.message), true);
      return false;
    } finally {
      this.busy = false;
    }
  }

  say(words, refused) {
    this.answer.textContent = words;
    this.answer.classList.toggle("problem", refused);
  }
}
