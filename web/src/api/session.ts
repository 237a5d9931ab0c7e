// Who is signed in, and whether the daemon is there.
import { replace, route, setQuery } from "../lib/router";
import { Store, useStore } from "../lib/store";
import { asProblem, get, noteChange, post, Problem, remove, send } from "./client";
import { keepOpen } from "./socket";
import type { Caller, Job } from "./types";

const LOGIN = "/v1/login";
const RETRY_MS = 2000;

/** Undefined until the daemon has said; null for nobody. */
export const caller = new Store<Caller | null | undefined>(undefined);
export const online = new Store(true);
export const signInProblem = new Store<Problem | undefined>(undefined);

export function useCanChange(): boolean {
  const role = useStore(caller)?.role;
  return role === "operator" || role === "admin";
}

export const useIsAdmin = () => useStore(caller)?.role === "admin";

export async function signIn(token: string) {
  try {
    if (!/^[!-~]+$/.test(token)) throw new Problem("That is not a token.", 401);
    caller.set(await send(post(LOGIN), { headers: { Authorization: `Bearer ${token}` } }));
    signInProblem.set(undefined);
  } catch (error) {
    signInProblem.set(asProblem(error));
    caller.set(null);
  }
}

export async function signOut() {
  await send(remove(LOGIN));
  caller.set(null);
}

async function checkCaller() {
  try {
    const known = await get<Caller>(LOGIN);
    if (known.name !== caller.value?.name) caller.set(known);
  } catch (error) {
    if (asProblem(error).status === 401) caller.set(null);
    else if (caller.value === undefined) setTimeout(() => void checkCaller(), RETRY_MS);
  }
}

/** The lab's feed shows what others change, and its loss shows that the daemon has gone. */
function followLab() {
  let timer = 0;
  return keepOpen("/v1/stream", {
    message(data) {
      const { job } = JSON.parse(data as string) as { job?: Job };
      if (job?.state === "running" || timer) return;
      timer = setTimeout(() => {
        timer = 0;
        noteChange();
      }, 200);
    },
    open() {
      if (!online.value) noteChange();
      online.set(true);
    },
    lost() {
      online.set(false);
      void checkCaller();
    },
  });
}

/** The token of a link, `#token=` or `#/page?token=`, is traded for a cookie and leaves at once. */
function takeToken(): boolean {
  const bare = /^#token=(.*)/.exec(location.hash)?.[1];
  const token = bare ?? route.value.query.token;
  if (token === undefined) return false;
  if (bare === undefined) setQuery({ token: undefined });
  else replace("#/");
  void signIn(token);
  return true;
}

export function startSession() {
  let stopFollowing: (() => void) | undefined;
  caller.subscribe((who) => {
    stopFollowing?.();
    stopFollowing = who ? followLab() : undefined;
  });
  addEventListener("hashchange", takeToken);
  if (!takeToken()) void checkCaller();
}
