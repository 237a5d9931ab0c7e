type Cell = string | number | null | undefined;

/** Columns by their headings. */
export type Columns = Record<string, readonly Cell[]>;

/** A spreadsheet would run text that starts like a formula, so such text gets an apostrophe. */
function quote(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^ *[=+\-@\t\r\n]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function downloadCsv(title: string, table: Columns) {
  const columns = Object.values(table);
  const rows = (columns[0] ?? []).map((_, row) => columns.map((column) => column[row]));
  const lines = [Object.keys(table), ...rows].map((row) => `${row.map(quote).join(",")}\r\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
  link.download = `${title.toLowerCase().replace(/\W+/g, "-")}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
