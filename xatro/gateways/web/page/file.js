// An exported replay: frames from the file's own data, which replay/track.py describes.
"use strict";

const FEED_LINES = 30;
const KEPT_BLOCKS = 24;
const blocks = new Map();

function readBlock(id) {
  const decode = () => {
    const text = atob(byId(id).textContent);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return unpack(bytes);
  };
  const block = blocks.get(id) ?? decode();
  blocks.delete(id);
  blocks.set(id, block);
  if (blocks.size > KEPT_BLOCKS) blocks.delete(blocks.keys().next().value);
  return block;
}

/** How many of the first items pass a test that the rest all fail. */
function countWhile(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

function joinPiece(pieces, number) {
  if (typeof pieces[number] === "string") return pieces[number];
  const [cut, ...parts] = pieces[number];
  return parts.map((part) => joinPiece(pieces, part)).join(cut);
}

async function frameOfFile(facts, viewer, { cursor = Infinity, seconds }) {
  const track = `track-${facts.viewers.indexOf(viewer)}`;
  const { cursors, times, feed } = await readBlock(track);
  const place =
    seconds === undefined
      ? Math.min(countWhile(cursors, (other) => other < cursor), cursors.length - 1)
      : Math.max(countWhile(times, (at) => at <= seconds) - 1, 0);
  const { pieces, drawings } = await readBlock(`${track}-${Math.floor(place / facts.chunk_frames)}`);
  const drawing = drawings[place % facts.chunk_frames];
  const told = countWhile(feed, (line) => line.cursor <= cursors[place]);
  return {
    cursor: cursors[place],
    previous: cursors[place - 1] ?? null,
    last: cursors.at(-1),
    at: times[place],
    feed: feed.slice(Math.max(0, told - FEED_LINES), told),
    ...(typeof drawing === "string" ? { text: drawing } : { picture: joinPiece(pieces, drawing) }),
  };
}

readBlock("match").then((facts) => {
  const source = { frame: (viewer, which) => frameOfFile(facts, viewer, which) };
  let theatre = null;
  const show = () => {
    theatre?.close();
    theatre = new Theatre({ ...facts, viewer: facts.viewers[0] }, source, readAddress().query);
    fill(byId("main"), theatre.element);
  };
  addEventListener("hashchange", show);
  show();
});
