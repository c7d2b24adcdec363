// A frame's picture or text, and playing by clicks on it. The game's picture says what a click
// means, with data-line, data-pick and data-after.
"use strict";

class Board {
  constructor() {
    this.element = h("div", { className: "board", onclick: (event) => this.click(event) });
    this.onLine = null;
    this.legal = new Set();
    this.picked = null;
    this.drawn = null;
  }

  /** `legal` holds the lines that may be clicked. */
  draw(frame, legal = []) {
    const drawing = frame.picture ?? frame.text;
    if (drawing !== this.drawn) {
      this.drawn = drawing;
      this.picked = null;
      fill(this.element, frame.picture ? parsePicture(drawing) : h("pre", {}, drawing));
    }
    this.offer(legal);
  }

  offer(legal) {
    this.legal = new Set(this.onLine ? legal : []);
    if (!this.legal.size) this.picked = null;
    this.mark();
  }

  mark() {
    this.element.classList.toggle("playable", this.legal.size > 0);
    for (const shape of this.element.querySelectorAll("[data-line], [data-pick], [data-after]")) {
      const { line, pick, after } = shape.dataset;
      const illegal = line !== undefined && !this.legal.has(line);
      shape.classList.toggle("gone", illegal || (after !== undefined && after !== this.picked));
      shape.classList.toggle("picked", pick === this.picked);
    }
  }

  click({ target, detail }) {
    // A bot can answer between the two halves of a double click.
    if (!this.legal.size || detail > 1) return;
    const { line, pick } = target.closest("[data-line], [data-pick]")?.dataset ?? {};
    if (line !== undefined) {
      this.onLine(line);
    } else {
      this.picked = pick === this.picked ? null : (pick ?? null);
      this.mark();
    }
  }
}

function parsePicture(source) {
  const picture = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  picture.setAttribute("role", "img");
  picture.setAttribute("aria-label", "The board");
  picture.style?.setProperty("--drawn-width", `${picture.viewBox?.baseVal?.width}px`);
  return picture;
}
