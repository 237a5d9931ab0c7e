// One field of a form, as its schema calls for.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { heading } from "../lib/format";
import { isStructured, listOf, toText, typesOf, type Schema } from "./schema";

interface Props {
  name: string;
  schema: Schema;
  text: string;
  onText: (text: string) => void;
  required?: boolean;
  /** The names that it may take here, such as the populations of one network. */
  choices?: string[];
  error?: string;
  onFile?: (file?: File) => void;
  children?: ComponentChildren;
}

export function Checkboxes(props: { choices: string[]; text: string; onText: Props["onText"] }) {
  const chosen = listOf(props.text);
  const toggle = (choice: string) =>
    (chosen.includes(choice) ? chosen.filter((one) => one !== choice) : [...chosen, choice]).join();
  return (
    <div class="chips">
      {props.choices.map((choice) => (
        <label key={choice}>
          <input
            type="checkbox"
            checked={chosen.includes(choice)}
            onChange={() => props.onText(toggle(choice))}
          />
          {choice}
        </label>
      ))}
    </div>
  );
}

const isLong = (schema: Schema) => isStructured(schema) || (schema.maxLength ?? 0) > 1000;

const YES_NO: Record<string, string | undefined> = { true: "yes", false: "no" };

function Control({ id, schema, text, onText, onFile, choices, error }: Props & { id: string }) {
  const fallback = toText(schema.default);
  const shared = { id, "aria-describedby": `${id}-note`, "aria-invalid": Boolean(error) };
  if (schema.format === "binary")
    return <input {...shared} type="file" onChange={(e) => onFile?.(e.currentTarget.files?.[0])} />;

  const typed = {
    ...shared,
    value: text,
    onInput: (event: { currentTarget: { value: string } }) => onText(event.currentTarget.value),
  };
  const isBoolean = schema.type === "boolean";
  const options = isBoolean ? Object.keys(YES_NO) : (schema.enum ?? choices);
  const label = (option: string) => (isBoolean ? YES_NO[option] : option);
  if (options)
    return (
      <select {...typed}>
        <option value="">{fallback ? `default (${label(fallback)})` : "–"}</option>
        {options.map((option) => (
          <option value={option}>{label(option)}</option>
        ))}
      </select>
    );
  if (isLong(schema))
    return (
      <textarea
        {...typed}
        class={isStructured(schema) ? "mono" : undefined}
        rows={Math.min(10, Math.max(2, text.split("\n").length))}
        placeholder={fallback || (isStructured(schema) ? "JSON" : "")}
        spellcheck={false}
      />
    );
  if (schema.format === "date-time") return <input {...typed} type="datetime-local" />;
  if (schema.format === "password") return <input {...typed} type="password" />;
  const example = schema.format === "perennial-duration" ? "such as 30s, 90min, 7d" : "";
  const usual = Array.isArray(schema.default) ? schema.default.join(", ") : fallback;
  return <input {...typed} placeholder={usual || example} autocomplete="off" spellcheck={false} />;
}

export function Field(props: Props) {
  const { name, schema, required, choices, error } = props;
  const id = useId();
  const several = choices?.length && typesOf(schema).includes("array");
  return (
    <div class={isLong(schema) ? "field wide" : "field"}>
      <label id={`${id}-label`} for={id} class={required ? "required" : undefined}>
        {heading(name)}
      </label>
      {several ? (
        <div role="group" aria-labelledby={`${id}-label`} aria-describedby={`${id}-note`}>
          <Checkboxes choices={choices} text={props.text} onText={props.onText} />
        </div>
      ) : (
        <Control {...props} id={id} />
      )}
      <small id={`${id}-note`} class={error && "error"} role={error ? "alert" : undefined}>
        {error ?? schema.description?.replaceAll("`", "")}
      </small>
      {props.children}
    </div>
  );
}
