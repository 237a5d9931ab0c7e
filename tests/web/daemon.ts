// A real daemon in a process of its own. It keeps its port across restarts.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = process.env.PERENNIAL ?? join(ROOT, "build/perennial");

export class Daemon {
  url = "http://127.0.0.1:0";
  token = "";
  /** What it printed as it started. */
  greeting = "";
  private readonly data = mkdtempSync(join(tmpdir(), "perennial-"));
  private process?: ChildProcess;

  async start(...flags: string[]) {
    const listen = this.url.replace("http://", "");
    const child = spawn(PROGRAM, ["serve", "--data", this.data, "--listen", listen, ...flags]);
    this.process = child;
    let log = "";
    child.stderr.on("data", (text) => (log = (log + text).slice(-2000)));
    this.greeting = await new Promise((resolve, reject) => {
      child.stdout.once("data", (text) => resolve(String(text)));
      child.once("error", reject);
      child.once("close", () => reject(new Error(`The daemon ended: ${log}`)));
    });
    this.url = this.greeting.split(/\s/)[2];
    this.token = readFileSync(join(this.data, "token"), "utf8").trim();
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async remove() {
    await this.stop("SIGKILL");
    rmSync(this.data, { recursive: true });
  }

  /** A GET, or with a body a POST, as the admin. */
  async call(path: string, body?: unknown, method = body === undefined ? "GET" : "POST") {
    const reply = await fetch(`${this.url}/v1/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${this.token}`, Connection: "close" },
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${path}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Makes a paused instance of that age. */
  async raise(name: string, preset: string, age?: string, fields = {}) {
    await this.call("instances", { name, preset, paused: true, ...fields });
    if (age) await this.advance(name, age);
  }

  async advance(name: string, by: string) {
    let status = await this.call(`instances/${name}/advance?wait=60s`, { by });
    while (status.state === "running") status = await this.call(`instances/${name}?wait=60s`);
  }
}
