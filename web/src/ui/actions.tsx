// Buttons that change something. A viewer is shown none of them.
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { asProblem, curl, logCommand, perform, type Call } from "../api/client";
import { useCanChange } from "../api/session";
import { Code } from "./code";
import { closeDialog, openDialog } from "./dialog";

/** Performs a call that has no form to show its failure in. */
export async function attempt<T>(label: string, call: Call, onDone?: (reply: T) => void) {
  try {
    const reply = await perform<T>(label, call);
    onDone?.(reply);
  } catch (error) {
    logCommand({ label, call, problem: asProblem(error) });
  }
}

interface ActionProps<T> {
  label: string;
  call: Call;
  class?: string;
  /** What is lost by it, which is put to the person first. */
  confirm?: string;
  onDone?: (reply: T) => void;
}

export function Action<T>({ label, call, confirm, onDone, ...rest }: ActionProps<T>) {
  const busy = useRef(false);
  if (!useCanChange()) return null;

  function run() {
    if (busy.current) return;
    busy.current = true;
    closeDialog();
    void attempt(label, call, onDone).finally(() => (busy.current = false));
  }

  const ask = () =>
    openDialog(
      `${label}?`,
      <div class="stack">
        <p>{confirm}</p>
        <Code label="curl command" text={curl(call)} />
        <div class="row">
          <button class="danger" onClick={run}>
            {label}
          </button>
        </div>
      </div>,
    );

  return (
    <button class={rest.class} title={curl(call)} onClick={confirm ? ask : run}>
      {label}
    </button>
  );
}

interface LabelledProps {
  label: string;
  class?: string;
}

/** Opens its children, a form, in a dialog. */
export function DialogAction(
  props: LabelledProps & { title?: string; children: ComponentChildren },
) {
  return useCanChange() ? (
    <button
      type="button"
      class={props.class}
      onClick={() => openDialog(props.title ?? props.label, props.children)}
    >
      {props.label}
    </button>
  ) : null;
}

/** Leads to a page with a form. */
export function LinkAction(props: LabelledProps & { to: string }) {
  return useCanChange() ? (
    <a class={`button ${props.class ?? ""}`} href={props.to}>
      {props.label}
    </a>
  ) : null;
}

export function Download({
  label,
  path,
  saveAs,
  ...rest
}: LabelledProps & { path: string; saveAs: string }) {
  const call: Call = { method: "GET", path, saveAs };
  return (
    <a
      class={`button ${rest.class ?? ""}`}
      href={path}
      download={saveAs}
      title={curl(call)}
      onClick={() => logCommand({ label, call })}
    >
      {label}
    </a>
  );
}
