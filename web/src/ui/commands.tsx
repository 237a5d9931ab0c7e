// What has been done, as curl commands: the latest in a corner, and all of them on request.
import { useEffect, useState } from "preact/hooks";
import { commands, curl, type Command } from "../api/client";
import { useStore } from "../lib/store";
import { Alert, Empty } from "./card";
import { Code } from "./code";

const SHOWN_MS = 6000;

const Entry = ({ command }: { command: Command }) => (
  <div class="stack tight">
    <strong>{command.label}</strong>
    {command.problem && <Alert>{command.problem.message}</Alert>}
    <Code label="curl command" text={curl(command.call)} />
  </div>
);

export function LatestCommand() {
  const [latest] = useStore(commands);
  const [dismissed, dismiss] = useState<Command>();
  useEffect(() => {
    if (latest?.problem) return;
    const timer = setTimeout(() => dismiss(latest), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <div role="status">
      {latest && latest !== dismissed && (
        <div class="toast">
          <Entry command={latest} />
          <button class="quiet dismiss" onClick={() => dismiss(latest)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

export function CommandLog() {
  const log = useStore(commands);
  return (
    <div class="stack">
      <Code label="Setup" text="export PERENNIAL_TOKEN=$(perennial token)" />
      {log.length === 0 && <Empty>Whatever you do here is listed as a curl command.</Empty>}
      {log.map((command) => (
        <Entry command={command} />
      ))}
    </div>
  );
}
