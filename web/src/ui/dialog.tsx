import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Store, useStore } from "../lib/store";

interface Dialog {
  title: string;
  content: ComponentChildren;
}

const current = new Store<Dialog | undefined>(undefined);

export const openDialog = (title: string, content: ComponentChildren) =>
  current.set({ title, content });
export const closeDialog = () => current.set(undefined);

addEventListener("hashchange", closeDialog);

/** The one modal dialog. The browser keeps the focus in it, and closes it on Escape. */
export function DialogHost() {
  const dialog = useStore(current);
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const host = element.current;
    if (!dialog) return host?.close();
    if (!host?.open) host?.showModal();
  }, [dialog]);
  return (
    <dialog ref={element} aria-label={dialog?.title} onCancel={closeDialog}>
      {dialog && (
        <div key={dialog.title}>
          <header>
            <h2>{dialog.title}</h2>
            <button class="quiet" onClick={closeDialog}>
              Close
            </button>
          </header>
          {dialog.content}
        </div>
      )}
    </dialog>
  );
}
