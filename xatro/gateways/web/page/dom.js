// Small helpers for every view. Text goes into the page only through `h`, and so only as text.
"use strict";

/** An element. A key such as `aria-label` is an attribute, and any other is a property. */
function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, ...children);
}

/** Replace an element's children. Arrays are flattened, and false or empty ones left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

const byId = (id) => document.getElementById(id);
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

function labelled(words, control) {
  return h("label", {}, h("span", {}, words), control);
}

/** The value in some gzipped JSON. */
function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function outcomeWords({ ranking, reason }) {
  const why = reason.replaceAll("-", " ");
  if (!ranking.length) return `No result (${why})`;
  const [first] = ranking;
  if (ranking.flat().length === 1) return `${first[0]} played alone (${why})`;
  return first.length === 1 ? `${first[0]} wins (${why})` : `Draw: ${first.join(", ")} (${why})`;
}

function clockWords(seconds) {
  const tenths = Math.floor(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** The address after the #, as a path and a query. */
function readAddress() {
  const [path, query] = location.hash.slice(1).split("?");
  return { path: path || "/", query: new URLSearchParams(query) };
}
