// The window of a program in a terminal: its one picture, and lines sent back to it.
"use strict";

const board = new Board();
const seat = new Seat(board, (line) => link.call("play", line));
const panel = h("div", { className: "seat" }, seat.element);
const stop = (words) => {
  link.hangUp();
  board.offer([]);
  fill(panel, h("strong", { role: "status" }, words));
};
const link = new Link({
  onOpen: () => link.call("open", location.hash.slice(1)).catch((e) => stop(capitalised(e.message))),
  onLost: () => setTimeout(stop, 0, "The program has ended."),
  onFrame: ({ frame, legal, finished }) => {
    board.draw(frame, legal);
    seat.offer(legal, null, "");
    if (finished) stop("The game is over.");
  },
});
const stage = h("div", { className: "stage" }, board.element);
fill(byId("main"), h("section", { className: "theatre" }, stage, h("aside", {}, panel)));
