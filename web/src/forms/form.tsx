// A form made from a schema of the API. The daemon judges it, and its refusal lands on the field.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { asProblem, curl, perform, Problem, send, type Call } from "../api/client";
import type { Json } from "../api/types";
import { heading } from "../lib/format";
import { Alert, Empty } from "../ui/card";
import { Code } from "../ui/code";
import { closeDialog } from "../ui/dialog";
import { Field } from "./field";
import { toJson, useSchema, type Schema, type Texts } from "./schema";

export interface FormProps<T> {
  /** The name of a shape, or a schema. One with `oneOf` has a choice of `kind`. */
  shape: string | Schema;
  submit: string;
  /** Without it the form sends nothing, and `onDone` gets its JSON. */
  call?: (json: Json) => Call;
  onDone?: (reply: T) => void;
  /** Texts to start from. When they change, they replace what has been typed in their fields. */
  initial?: Texts;
  /** Sections that start closed, by title. */
  folded?: Record<string, string[]>;
  /** If given, only these fields and required ones are open, and the rest is "More options". */
  main?: string[];
  choices?: Record<string, string[] | undefined>;
  /** What is known about fields beyond their schema, such as a preset's defaults. */
  refine?: (texts: Texts) => Record<string, Schema>;
  /** Controls that help to fill a field in. */
  helpers?: Record<string, (text: string, onText: (text: string) => void) => ComponentChildren>;
  /** A button that sends the call with ?dry_run=true, and what shows the reply. */
  dryRun?: { label: string; show: (reply: never) => ComponentChildren };
  /** A further button, which takes the JSON. */
  other?: { label: string; take: (json: Json) => void };
}

function variantOf(whole: Schema, texts: Texts, refinements: Record<string, Schema> = {}): Schema {
  const schema =
    whole.oneOf?.find(({ title }) => title === texts.kind) ?? whole.oneOf?.[0] ?? whole;
  const fields = Object.entries(schema.properties ?? {});
  const refined = fields.map(
    ([name, field]) => [name, { ...field, ...refinements[name] }] as const,
  );
  return { ...schema, properties: Object.fromEntries(refined) };
}

function sectionsOf(
  schema: Schema,
  { main, folded = {} }: Pick<FormProps<never>, "main" | "folded">,
) {
  const sections: Record<string, string[]> = { "": [] };
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    if (field.const !== undefined) continue;
    const isMain = !main || main.includes(name) || schema.required?.includes(name);
    const title = Object.keys(folded).find((title) => folded[title]?.includes(name));
    (sections[title ?? (isMain ? "" : "More options")] ??= []).push(name);
  }
  return Object.entries(sections);
}

const focusIn = (part?: Element | null) =>
  part?.querySelector<HTMLElement>("input, select, textarea")?.focus();

export function Form<T>(props: FormProps<T>) {
  const { call, dryRun, other } = props;
  const whole = useSchema(props.shape);
  const element = useRef<HTMLFormElement>(null);
  const [texts, setTexts] = useState<Texts>(props.initial ?? {});
  const [file, setFile] = useState<File>();
  const [outcome, setOutcome] = useState<{ busy?: true; problem?: Problem; preview?: unknown }>({});

  const isReady = whole !== undefined;
  const initial = JSON.stringify(props.initial ?? {});
  useEffect(() => setTexts((old) => ({ ...old, ...(JSON.parse(initial) as Texts) })), [initial]);
  useEffect(() => {
    const wrong = element.current?.querySelector<HTMLElement>(".field:has(.error)");
    wrong?.closest("details")?.setAttribute("open", "");
    focusIn(wrong);
  }, [outcome.problem]);
  useEffect(() => {
    if (element.current?.closest("dialog")) focusIn(element.current);
  }, [isReady]);
  if (!whole) return <Empty>Loading…</Empty>;

  const schema = variantOf(whole, texts, props.refine?.(texts));
  const read = () => ({ ...toJson(schema, texts), ...(file && { file }) });
  const [, blamed = "", ...deeper] = outcome.problem?.pointer.split("/") ?? [];
  const onField = blamed !== "kind" && schema.properties?.[blamed] !== undefined;

  async function attempt(work: (json: Json) => unknown) {
    if (outcome.busy) return;
    setOutcome({ busy: true });
    try {
      setOutcome({ preview: await work(read()) });
    } catch (error) {
      setOutcome({ problem: asProblem(error) });
    }
  }

  async function submit(json: Json) {
    const reply = call ? await perform<T>(props.submit, call(json)) : (json as T);
    if (element.current?.closest("dialog")) closeDialog();
    props.onDone?.(reply);
  }

  function preview(json: Json) {
    const real = call?.(json);
    return real && send({ ...real, path: `${real.path}?dry_run=true` });
  }

  function command() {
    try {
      return call && curl(call(read()));
    } catch {
      return "# The command appears here once the form is complete.";
    }
  }

  function field(name: string) {
    const text = texts[name] ?? "";
    const onText = (text: string) => setTexts((old) => ({ ...old, [name]: text }));
    const where = deeper.length > 0 ? `${deeper.join("/")}: ` : "";
    return (
      <Field
        key={name}
        {...{ name, text, onText }}
        schema={schema.properties?.[name] ?? {}}
        required={schema.required?.includes(name)}
        choices={props.choices?.[name]}
        error={name === blamed ? `${where}${outcome.problem?.message}` : undefined}
        onFile={(chosen) => {
          setFile(chosen);
          onText(chosen?.name ?? "");
        }}
      >
        {props.helpers?.[name]?.(text, onText)}
      </Field>
    );
  }

  const curlText = command();
  return (
    <form
      ref={element}
      class="stack"
      aria-busy={outcome.busy}
      onSubmit={(event) => {
        event.preventDefault();
        void attempt(submit);
      }}
    >
      {whole.oneOf && (
        <div class="field kind">
          <select
            aria-label="Kind"
            value={schema.title}
            onInput={(event) => {
              setTexts({ ...texts, kind: event.currentTarget.value });
              setOutcome({});
            }}
          >
            {whole.oneOf.map(({ title = "" }) => (
              <option value={title}>{heading(title)}</option>
            ))}
          </select>
          <small>{schema.description?.replaceAll("`", "")}</small>
        </div>
      )}
      {sectionsOf(schema, props).map(([title, names]) => {
        const fields = <div class="fields">{names.map(field)}</div>;
        if (!title) return names.length > 0 && fields;
        return (
          <details key={title} open={names.some((name) => props.initial?.[name])}>
            <summary>{title}</summary>
            {fields}
          </details>
        );
      })}
      {outcome.problem && !onField && <Alert>{outcome.problem.message}</Alert>}
      {outcome.preview !== undefined && dryRun?.show(outcome.preview as never)}
      <div class="row">
        <button class="primary">{props.submit}</button>
        {dryRun && (
          <button type="button" onClick={() => void attempt(preview)}>
            {dryRun.label}
          </button>
        )}
        {other && (
          <button type="button" onClick={() => void attempt(other.take)}>
            {other.label}
          </button>
        )}
      </div>
      {curlText && <Code label="curl command" text={curlText} />}
    </form>
  );
}

/** The schema of a form that sends a file, which is `file` of its JSON, and names it. */
export const uploadShape = (
  what: string,
  more: Record<string, Schema> = {},
  named = true,
): Schema => ({
  required: named ? ["file", "name"] : ["file"],
  properties: {
    file: { type: "string", format: "binary", description: what },
    name: { type: "string", description: named ? "To use it by." : "By default the one it had." },
    ...more,
  },
});
