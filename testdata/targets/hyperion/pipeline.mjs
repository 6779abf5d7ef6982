// Stand-ins for Hyperion's manager and for the ends of a pipeline, on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Pull, Push, Reply } from "zeromq";

const ANY_PORT = "tcp://127.0.0.1:*";

export async function freeHost() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return `tcp://127.0.0.1:${port}`;
}

/** Owns sockets and processes, and ends them all. */
export class Stage {
  #endings = [];

  close() {
    for (const end of this.#endings.splice(0)) end();
  }

  #own(socket) {
    socket.linger = 0;
    this.#endings.push(() => socket.close());
    return socket;
  }

  async bound(Kind, host = ANY_PORT) {
    const socket = this.#own(new Kind());
    await socket.bind(host);
    return socket;
  }

  source() {
    return this.bound(Push);
  }

  sink(host, options) {
    const socket = this.#own(new Pull(options));
    socket.connect(host);
    return socket;
  }

  /** Answers each request with the text that a function gives, and returns its address. */
  async answering(answer, host) {
    const socket = await this.bound(Reply, host);
    void (async () => {
      for await (const [request] of socket) await socket.send(answer(JSON.parse(request)));
    })();
    return socket.lastEndpoint;
  }

  /** @param {Record<string, string | null>} plugins Their hosts, by id and in order. */
  manager(plugins, host) {
    const [ids, hosts] = [Object.keys(plugins), Object.values(plugins)];
    return this.answering(({ id, type }) => {
      const i = ids.indexOf(id);
      if (i < 0) return "Invalid Request";
      return JSON.stringify(type === "pull" ? { host: hosts[i - 1] ?? null, isBind: false } : { host: i < ids.length - 1 ? hosts[i] : null, isBind: true });
    }, host);
  }

  /** Starts a plugin with the text of its configuration. */
  start(file, config) {
    const folder = mkdtempSync(join(tmpdir(), "plugin"));
    writeFileSync(join(folder, "config.yml"), config);
    const child = spawn(process.execPath, [file, join(folder, "config.yml")]);
    this.#endings.push(() => child.kill("SIGKILL"), () => rmSync(folder, { recursive: true }));
    const plugin = {
      pid: child.pid,
      stdout: "",
      stderr: "",
      status: once(child, "close").then(([status]) => status),
      stop: () => (child.kill("SIGTERM"), plugin.status),
      async says(text) {
        const ended = plugin.status.then(() => false);
        while (!plugin.stderr.includes(text)) {
          if (!(await Promise.race([once(child.stderr, "data"), ended]))) throw new Error(`${file} ended without saying "${text}":\n${plugin.stderr}`);
        }
      },
    };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (plugin[name] += text));
    return plugin;
  }

  plugin(file, manager, id, more = "") {
    return this.start(file, `pipeline:\n  manager-host: "${manager.replace("tcp://", "")}"\n  plugin-id: ${id}\n${more}`);
  }
}

export async function sendAll(socket, messages) {
  for (const message of messages) await socket.send(message);
}

export async function receive(socket, count) {
  const texts = [];
  while (texts.length < count) texts.push(String((await socket.receive())[0]));
  return texts;
}
