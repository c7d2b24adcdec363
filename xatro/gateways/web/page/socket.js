// The page's WebSocket, which comes back by itself when the server does.
"use strict";

class Refusal extends Error {
  constructor({ code, sentence }) {
    super(sentence);
    this.code = code;
  }
}

class Link {
  constructor({ onOpen, onLost, onFrame }) {
    Object.assign(this, { onOpen, onLost, onFrame, lastId: 0, pause: 250 });
    this.unanswered = new Map();
    this.connect();
  }

  call(name, ...args) {
    return this.send({ call: name, args });
  }

  send(request) {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) return reject(lostLink());
      this.unanswered.set(++this.lastId, { resolve, reject });
      this.socket.send(JSON.stringify({ id: this.lastId, ...request }));
    });
  }

  /** Begin again on a new connection, as after a change of login. */
  connect() {
    this.hangUp();
    const url = new URL("socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = (this.socket = new WebSocket(url));
    let unpacking = Promise.resolve();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.onOpen();
    socket.onmessage = ({ data }) => {
      this.pause = 250;
      if (typeof data === "string") return this.settle(JSON.parse(data));
      unpacking = unpacking.then(() => unpack(data)).then(this.onFrame).catch(reportError);
    };
    socket.onclose = () => {
      this.hangUp();
      this.onLost();
      this.retry = setTimeout(() => this.connect(), this.pause * (0.5 + Math.random()));
      this.pause = Math.min(2 * this.pause, 3000);
    };
  }

  hangUp() {
    clearTimeout(this.retry);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    for (const { reject } of this.unanswered.values()) reject(lostLink());
    this.unanswered.clear();
  }

  settle({ id, result, error }) {
    const { resolve, reject } = this.unanswered.get(id) ?? {};
    this.unanswered.delete(id);
    if (error) reject?.(new Refusal(error));
    else resolve?.(result);
  }
}

function lostLink() {
  return new Refusal({ code: "lost", sentence: "the server cannot be reached; trying again" });
}
