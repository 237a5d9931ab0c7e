// Each test has a daemon of its own, and fails if the page throws or breaks its security policy.
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { Daemon } from "./daemon";

export { expect };

interface Fixtures {
  daemon: Daemon;
  /** Signs in, by default as the admin, and goes to a page. */
  open: (path?: string, token?: string) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  daemon: async ({ page }, use) => {
    const daemon = new Daemon();
    await daemon.start();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
    page.on(
      "request",
      (request) => request.url().includes(daemon.url) || faults.push(request.url()),
    );
    await use(daemon);
    await page.close();
    await daemon.remove();
    expect(faults).toEqual([]);
  },
  open: ({ page, daemon }, use) =>
    use(async (path = "/", token = daemon.token) => {
      await page.goto(`${daemon.url}/#token=${token}`);
      await expect(page.getByRole("heading", { name: "Lab", exact: true })).toBeVisible();
      await page.goto(`${daemon.url}/#${path}`);
    }),
});

type Scope = Page | Locator;

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const field = (scope: Scope, name: string) => scope.getByLabel(name, { exact: true });

export const press = (scope: Scope, name: string) =>
  scope.getByRole("button", { name, exact: true }).click();

export const follow = (scope: Scope, name: string) =>
  scope.getByRole("link", { name, exact: true }).click();

/** The value under a name in a list of facts. */
export const fact = (scope: Scope, name: string) => scope.locator(`dt:text-is("${name}") + dd`);

/** Opens a dialog by its button, fills it in and submits it. */
export async function submitDialog(page: Page, opener: string, texts: Record<string, string> = {}) {
  await press(page, opener);
  const dialog = page.getByRole("dialog");
  for (const [name, text] of Object.entries(texts)) await field(dialog, name).fill(text);
  await dialog.locator(".primary, .danger").click();
  await expect(dialog).toBeHidden();
}

/** The lines of a card's CSV. */
export async function csvOf(page: Page, title: string): Promise<string[]> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    press(card(page, title), "CSV"),
  ]);
  return readFileSync(await download.path(), "utf8")
    .trimEnd()
    .split("\r\n");
}

/** Waits until the picture in a card has changed twice, which loading alone does not do. */
export async function expectMotion(page: Page, title: string) {
  const canvas = card(page, title).locator("canvas");
  const seen = new Set<string>();
  await expect
    .poll(async () => seen.add((await canvas.screenshot()).toString("base64")).size)
    .toBeGreaterThan(3);
}
