// The Node peers, as servers and as loads in the manner of ../load.py:
//   node node.cjs PEER serve
//   node node.cjs PEER moves|memory PORT MATCHES SECONDS
// Their game is lighter than BattleBoard: the players take turns to add to one counter.
"use strict";
process.env.NODE_ENV = "production";

const LOOPBACK = "127.0.0.1";
const MATCH_LENGTH = 100;
const [peerName, job, ...numbers] = process.argv.slice(2);
const [port, matches, seconds] = numbers.map(Number);

const boardgameio = {
  async serve() {
    const counter = {
      name: "counter",
      disableUndo: true,
      setup: () => ({ count: 0 }),
      moves: { bump({ G }) { G.count++; } },
      turn: { minMoves: 1, maxMoves: 1 },
      endIf: ({ G }) => G.count === MATCH_LENGTH || undefined,
    };
    const server = require("boardgame.io/server").Server({ games: [counter], origins: [] });
    return (await server.run({ port: { port: 0, host: LOOPBACK } })).appServer;
  },

  async table(number) {
    const options = { forceNew: true, transports: ["websocket"] };
    const dial = () => require("socket.io-client").io(`http://${LOOPBACK}:${port}/counter`, options);
    const seats = [dial(), dial()];
    const hear = (seat, kind) => new Promise((heard) => seat.once(kind, (_, body) => heard(body)));
    let count = MATCH_LENGTH, dealt = 0, id;
    return {
      async prepare() {
        if (count < MATCH_LENGTH) return;
        [count, id] = [0, `${number}-${dealt++}`];
        for (const player of [0, 1]) {
          seats[player].emit("sync", id, `${player}`, undefined, 2);
          await hear(seats[player], "sync");
        }
      },
      async move() {
        const playerID = `${count % 2}`;
        const action = { type: "MAKE_MOVE", payload: { playerID, type: "bump", args: [] } };
        seats[playerID].emit("update", action, count++, id, playerID);
        const states = await Promise.all(seats.map((seat) => hear(seat, "update")));
        if (states.some(({ G }) => G.count !== count)) throw new Error("a move went astray");
      },
    };
  },
};

const colyseus = {
  async serve() {
    const core = require("@colyseus/core");
    const Counter = require("@colyseus/schema").schema({ count: "number" });
    const transport = new (require("@colyseus/ws-transport").WebSocketTransport)();
    const server = new core.Server({ greet: false, transport });
    server.define("counter", class extends core.Room {
      maxClients = 2;
      onCreate() {
        this.state = new Counter();
        this.state.count = 0;
        this.onMessage("bump", (sender) => {
          if (this.clients.indexOf(sender) !== this.state.count % 2) return;
          this.state.count++;
          this.broadcastPatch();
        });
      }
    });
    await server.listen(0, LOOPBACK);
    return transport.server;
  },

  async table() {
    const client = new (require("colyseus.js").Client)(`ws://${LOOPBACK}:${port}`);
    const seats = [await client.create("counter")];
    seats.push(await client.joinById(seats[0].roomId));
    let count = 0, bothTold;
    const check = () => seats.every((seat) => seat.state.count === count) && bothTold?.();
    seats.forEach((seat) => seat.onStateChange(check));
    return {
      prepare() {},
      move: () => new Promise((told) => {
        bothTold = told;
        seats[count++ % 2].send("bump");
      }),
    };
  },
};

const peer = { boardgameio, colyseus }[peerName];

function finish(figures) {
  console.log(JSON.stringify(figures));
  process.stdin.on("end", () => process.exit()).resume();
}

async function period(tables, length) {
  const end = performance.now() + 1000 * length, latencies = [];
  await Promise.all(tables.map(async (table) => {
    while (performance.now() < end) {
      await table.prepare();
      const sent = performance.now();
      await table.move();
      latencies.push(performance.now() - sent);
    }
  }));
  return latencies.sort((a, b) => a - b);
}

const jobs = {
  async serve() {
    console.log(`port ${(await peer.serve()).address().port}.`);
    // Collect whenever the load pauses, so that garbage is not counted as a match's memory.
    let since = performance.eventLoopUtilization();
    setInterval(() => {
      if (performance.eventLoopUtilization(since).utilization < 0.01) global.gc?.();
      since = performance.eventLoopUtilization();
    }, 400);
  },

  async moves() {
    const tables = [];
    while (tables.length < matches) tables.push(await peer.table(tables.length));
    await period(tables, 3);
    console.log("ready");
    const latencies = await period(tables, seconds);
    finish({ count: latencies.length, p99_ms: latencies[Math.floor(0.99 * latencies.length)] });
  },

  async memory() {
    const settle = () => new Promise((settled) => setTimeout(settled, 1500));
    for (let number = -100; number < matches; number++) {
      if (number === 0) await settle().then(() => console.log("ready"));
      const table = await peer.table(number);
      await table.prepare();
      for (let left = 20; left; left--) await table.move();
    }
    await settle();
    finish({ count: matches });
  },
};

jobs[job]();
