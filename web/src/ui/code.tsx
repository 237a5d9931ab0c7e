import { useRef, useState } from "preact/hooks";

/** Text to be pasted somewhere else. */
export function Code({ text, label }: { text: string; label: string }) {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState<string>();

  // There is no clipboard over plain HTTP to another host, so there the text is selected.
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      if (block.current) getSelection()?.selectAllChildren(block.current);
    }
  }

  return (
    <div class="code">
      <pre ref={block} class={text.includes("\n") ? "lines" : undefined} aria-label={label}>
        {text}
      </pre>
      <button type="button" class="quiet" onClick={() => void copy()}>
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
