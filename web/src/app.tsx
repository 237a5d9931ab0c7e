// The frame around every page, and which page an address shows.
import { useEffect, useErrorBoundary } from "preact/hooks";
import { caller, online, signOut, useCanChange, useIsAdmin } from "./api/session";
import { href, route } from "./lib/router";
import { useStore } from "./lib/store";
import { theme, toggleTheme } from "./lib/theme";
import { CreatePage } from "./pages/create";
import { InstancePage } from "./pages/instance/page";
import { JobPage } from "./pages/jobs/job";
import { JobsPage } from "./pages/jobs/list";
import { NewJobPage } from "./pages/jobs/new";
import { LabPage } from "./pages/lab";
import { LibraryPage } from "./pages/library";
import { RobotsPage } from "./pages/robots";
import { SignInPage } from "./pages/sign-in";
import { TokensPage } from "./pages/tokens";
import { TrashPage } from "./pages/trash";
import { Alert, Empty } from "./ui/card";
import { CommandLog, LatestCommand } from "./ui/commands";
import { DialogHost, openDialog } from "./ui/dialog";

function Page({ path: [section, item, tab] }: { path: string[] }) {
  const [failure] = useErrorBoundary() as [unknown, unknown];
  const [canChange, isAdmin] = [useCanChange(), useIsAdmin()];
  const refusal = <Alert>Your token’s role does not allow this.</Alert>;
  if (failure instanceof Error) return <Alert>This page failed: {failure.message}</Alert>;
  if (!section) return <LabPage />;
  if (section === "instances" && item) return <InstancePage name={item} tab={tab} />;
  if (section === "new") return canChange ? <CreatePage /> : refusal;
  if (section === "jobs" && item === "new") return canChange ? <NewJobPage /> : refusal;
  if (section === "jobs") return item ? <JobPage id={item} /> : <JobsPage />;
  if (section === "library") return <LibraryPage />;
  if (section === "robots") return <RobotsPage />;
  if (section === "tokens") return isAdmin ? <TokensPage /> : refusal;
  if (section === "trash") return <TrashPage />;
  return <Alert>There is no such page.</Alert>;
}

const SECTIONS = {
  "": "Lab",
  jobs: "Jobs",
  library: "Library",
  robots: "Robots",
  tokens: "Access",
};

function TopBar({ section = "" }: { section?: string }) {
  const current = section in SECTIONS ? section : "";
  const [canChange, isAdmin] = [useCanChange(), useIsAdmin()];
  const other = useStore(theme) === "dark" ? "Light" : "Dark";
  return (
    <header class="top">
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the page
      </button>
      <a class="brand" href={href("/")}>
        Perennial
      </a>
      <nav aria-label="Main">
        {Object.entries(SECTIONS).map(
          ([path, title]) =>
            (path !== "tokens" || isAdmin) && (
              <a href={href(`/${path}`)} aria-current={path === current ? "page" : undefined}>
                {title}
              </a>
            ),
        )}
      </nav>
      <div class="account">
        {!canChange && <span class="badge">read-only</span>}
        <button class="quiet" onClick={() => openDialog("Commands", <CommandLog />)}>
          curl
        </button>
        <button class="quiet" title={`${other} theme`} onClick={toggleTheme}>
          {other}
        </button>
        <button class="quiet" title={caller.value?.name} onClick={() => void signOut()}>
          Sign out
        </button>
      </div>
    </header>
  );
}

export function App() {
  const who = useStore(caller);
  const isOnline = useStore(online);
  const { path } = useStore(route);
  const page = path.slice(0, 2).join("/");
  useEffect(() => scrollTo(0, 0), [page]);

  if (who === undefined) return <Empty>Reaching the daemon…</Empty>;
  if (who === null) return <SignInPage />;
  return (
    <>
      <TopBar section={path[0]} />
      {!isOnline && (
        <p class="offline" role="alert">
          The daemon is not answering. Reconnecting…
        </p>
      )}
      <main tabIndex={-1} class={isOnline ? undefined : "stale"}>
        <Page key={page} path={path} />
      </main>
      <DialogHost />
      <LatestCommand />
    </>
  );
}
