// The whole view is in the fragment of the address, so any link can be shared.
import { Store } from "./store";

export type Query = Record<string, string | number | boolean | undefined>;

export interface Route {
  path: string[];
  query: Record<string, string | undefined>;
}

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return text ? `${path}?${text.replaceAll("%2C", ",")}` : path;
}

function read(): Route {
  const [path = "", query] = location.hash.slice(1).split("?");
  return {
    // Segments go into the paths of requests, so only what could be a name gets through.
    path: path.split("/").filter((segment) => /^\w[\w.-]*$/.test(segment)),
    query: Object.fromEntries(new URLSearchParams(query)),
  };
}

export const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

export const href = (path: string, query?: Query) => `#${withQuery(path, query)}`;

export const instanceHref = (name: string, tab?: string, query?: Query) =>
  href(`/instances/${name}${tab ? `/${tab}` : ""}`, query);

export function go(to: string) {
  location.hash = to;
}

/** Goes there without adding to the browser's history. */
export function replace(to: string) {
  history.replaceState(null, "", to);
  route.set(read());
}

export function setQuery(changes: Query) {
  replace(href(`/${route.value.path.join("/")}`, { ...route.value.query, ...changes }));
}
