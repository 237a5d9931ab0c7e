// Requests to the daemon, and the same requests as curl commands.
import { withQuery, type Query } from "../lib/router";
import { Store } from "../lib/store";

export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  /** JSON, or a file to send as it is. */
  body?: unknown;
  /** The name of a file that the reply is saved as. */
  saveAs?: string;
}

/** A problem document, or with a status of 0 a daemon that did not answer. */
export class Problem extends Error {
  constructor(
    detail: string,
    readonly status: number,
    readonly pointer = "",
  ) {
    super(detail);
  }
}

export const asProblem = (error: unknown) =>
  error instanceof Problem ? error : new Problem(String(error), 500);

export const instancePath = (name: string, part?: string, query?: Query) =>
  withQuery(`/v1/instances/${encodeURIComponent(name)}${part ? `/${part}` : ""}`, query);

export const post = (path: string, body?: unknown): Call => ({ method: "POST", path, body });
export const remove = (path: string): Call => ({ method: "DELETE", path });

export async function send<T>({ method, path, body }: Call, options?: RequestInit): Promise<T> {
  let reply: Response;
  let text: string;
  try {
    const content = body instanceof File ? body : JSON.stringify(body);
    reply = await fetch(path, { method, body: content, ...options });
    text = await reply.text();
  } catch {
    throw new Problem("The daemon did not answer.", 0);
  }
  const isJson = reply.headers.get("Content-Type")?.includes("json");
  const value: unknown = isJson ? JSON.parse(text) : undefined;
  if (reply.ok) return value as T;
  const problem = (value ?? {}) as { detail?: string; pointer?: string };
  throw new Problem(problem.detail ?? reply.statusText, reply.status, problem.pointer);
}

export const get = <T>(path: string, signal?: AbortSignal) =>
  send<T>({ method: "GET", path }, { signal });

/** Every page of a list, from the cursor `next` on. */
export async function getAll<T>(path: string, signal?: AbortSignal, next?: string): Promise<T[]> {
  const page = await get<{ items: T[]; next: string | null }>(
    withQuery(path, { limit: 10000, next }),
    signal,
  );
  return page.next ? page.items.concat(await getAll(path, signal, page.next)) : page.items;
}

const shellWord = (text: string) =>
  /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export function curl({ method, path, body, saveAs }: Call): string {
  const parts = ["curl"];
  if (method !== "GET") parts.push("-X", method);
  parts.push(shellWord(location.origin + path), '-H "Authorization: Bearer $PERENNIAL_TOKEN"');
  if (body instanceof File) parts.push("--data-binary", shellWord(`@${body.name}`));
  else if (body !== undefined) parts.push("-d", shellWord(JSON.stringify(body)));
  if (saveAs) parts.push("-o", shellWord(saveAs));
  return parts.join(" ");
}

/** Rises whenever what is on show may be out of date. */
export const changes = new Store(0);
export const noteChange = () => changes.set(changes.value + 1);

export interface Command {
  label: string;
  call: Call;
  problem?: Problem;
}

/** What has been done from this tab, newest first. */
export const commands = new Store<Command[]>([]);

export function logCommand(command: Command) {
  commands.set([command, ...commands.value.slice(0, 199)]);
}

/** Sends a request that a person asked for. */
export async function perform<T>(label: string, call: Call): Promise<T> {
  const reply = await send<T>(call);
  logCommand({ label, call });
  noteChange();
  return reply;
}
