// The API's JSON Schemas, and the way from the text of a field to its JSON value.
import { get, Problem } from "../api/client";
import { usePolled } from "../api/resource";
import type { Json } from "../api/types";

export interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  default?: unknown;
  const?: unknown;
  enum?: string[];
  maxLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  oneOf?: Schema[];
}

/** What has been typed, by field. An empty field is left out of the request. */
export type Texts = Record<string, string | undefined>;

let shapes: Record<string, Schema> | undefined;

async function loadShapes() {
  type Document = { components: { schemas: Record<string, Schema> } };
  return (shapes ??= (await get<Document>("/v1/openapi.json")).components.schemas);
}

/** A shape of the OpenAPI document by its name, or a schema as it is. */
export function useSchema(shape: string | Schema): Schema | undefined {
  usePolled(typeof shape === "string" && !shapes ? "shapes" : null, loadShapes);
  return typeof shape === "string" ? shapes?.[shape] : shape;
}

export const typesOf = (schema: Schema) => (schema.$ref ? ["object"] : [schema.type ?? []].flat());

/** Written as JSON, for want of anything simpler. */
export const isStructured = (schema: Schema) =>
  typesOf(schema).includes("object") || (typesOf(schema).includes("array") && !schema.items);

export const listOf = (text = "") => text.split(/[\s,]+/).filter(Boolean);

/** Text that is no number goes as it is, since the daemon says best what is wrong with it. */
function numeric(text: string): number | string {
  const value = Number(text);
  return Number.isFinite(value) && (!/^\d+$/.test(text) || Number.isSafeInteger(value))
    ? value
    : text;
}

function valueOf(name: string, schema: Schema, text: string): unknown {
  const types = typesOf(schema);
  if (isStructured(schema) || (types.length === 0 && /^[[{"]/.test(text))) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new Problem(`This is not JSON: ${(error as Error).message}`, 400, `/${name}`);
    }
  }
  if (schema.items) return listOf(text).map((item) => valueOf(name, schema.items ?? {}, item));
  if (types.includes("boolean") || (types.length === 0 && /^(true|false)$/.test(text)))
    return text === "true";
  if (schema.format === "date-time" && Date.parse(text)) return new Date(text).toISOString();
  return types.join() === "string" ? text : numeric(text);
}

/** Throws a Problem that points at a field which cannot be read. */
export function toJson(schema: Schema, texts: Texts): Json {
  const json: Json = {};
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const text = texts[name]?.trim();
    if (field.const !== undefined) json[name] = field.const;
    else if (text) json[name] = valueOf(name, field, text);
    else if (schema.required?.includes(name)) throw new Problem("This is needed.", 400, `/${name}`);
  }
  return json;
}

export function toText(value: unknown): string {
  if (value == null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}
