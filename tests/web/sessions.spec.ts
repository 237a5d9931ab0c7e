import type { Page } from "@playwright/test";
import type { Daemon } from "./daemon";
import {
  card,
  csvOf,
  expect,
  expectMotion,
  fact,
  field,
  follow,
  press,
  submitDialog,
  test,
} from "./fixtures";

const TABS = ["", "/history", "/perturb", "/replay", "/checkpoints", "/journal", "/settings"];
const PAGES = ["/", "/jobs", "/jobs/1", "/jobs/2", "/library", "/robots", "/trash"]
  .concat(["/new", "/jobs/new", "/tokens", "/instances/bot/robot"])
  .concat(TABS.map((tab) => `/instances/a${tab}`));

/** Puts something on every page. */
async function furnish(daemon: Daemon, notes = "") {
  const job = { kind: "evolve", preset: "cartpole-rate-oja", generations: 2, notes };
  await daemon.raise("a", "routing", "20s");
  await daemon.call("instances/a", { notes }, "PATCH");
  await daemon.call("instances/a/checkpoints", { name: "young" });
  await daemon.call("instances/a/perturbations", { kind: "freeze", at: "1h" });
  await daemon.call("instances", { name: "bot", body: { kind: "remote", like: "cartpole" } });
  await daemon.raise("old", "routing");
  await daemon.call("instances/old", undefined, "DELETE");
  await daemon.call("jobs?wait=60s", job);
  await daemon.call("jobs", { ...job, start_at: "2090-01-01T00:00:00Z" });
}

async function visit(page: Page, daemon: Daemon, path: string) {
  await page.goto("about:blank");
  await page.goto(`${daemon.url}/#${path}`);
  await expect(page.locator("main > *").first()).toBeVisible();
  await expect(page.getByText(/Loading…|Living it again/)).toHaveCount(0);
}

test("the link of the demo signs in, and leaves no token in the address", async ({
  page,
  daemon,
}) => {
  await daemon.stop();
  await daemon.start("--demo");
  await page.goto(/Dashboard: (\S+)/.exec(daemon.greeting)?.[1] ?? "");
  await expect(page.getByRole("row", { name: "rover" }).locator("polyline")).toHaveAttribute(
    "points",
    /\d/,
  );
  expect(page.url()).toBe(`${daemon.url}/#/`);
});

test("a shared link asks for a token, and works by keyboard alone", async ({ page, daemon }) => {
  await daemon.raise("a", "routing");
  await page.goto(`${daemon.url}/#/instances/a/journal`);
  await field(page, "Token").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("unknown or revoked");
  await field(page, "Token").fill(daemon.token);
  await page.keyboard.press("Enter");
  await expect(card(page, "Journal")).toContainText("created");

  const advance = page.getByRole("button", { name: "Advance" }).first();
  while (!(await advance.evaluate((button) => button.matches(":focus"))))
    await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(field(page, "By")).toBeFocused();
  await page.keyboard.type("3s\n");
  await expect(fact(page, "Age")).toHaveText("3s");
  await expect(advance).toBeFocused();

  await press(page, "Sign out");
  await expect(field(page, "Token")).toBeVisible();
  await page.reload();
  await expect(field(page, "Token")).toBeVisible();
  await page.goto(`${daemon.url}/#/instances/a/checkpoints?token=${daemon.token}`);
  await expect(card(page, "Checkpoints")).toBeVisible();
  expect(page.url()).not.toContain("token");
});

for (const signal of ["SIGTERM", "SIGKILL"] as const)
  test(`the page reconnects after ${signal} and a restart`, async ({ page, daemon, open }) => {
    await daemon.call("instances", { name: "a", preset: "routing" });
    await open("/instances/a");
    await expectMotion(page, "Spikes");
    await daemon.stop(signal);
    await expect(page.getByText("Reconnecting")).toBeVisible();
    await daemon.start();
    await expect(page.getByText("Reconnecting")).toBeHidden();
    await expectMotion(page, "Spikes");
    await submitDialog(page, "Advance", { To: "5min" });
    await expect(fact(page, "Age")).toHaveText("5min");
  });

test("a viewer sees everything and can change nothing", async ({ page, daemon, open }) => {
  await furnish(daemon);
  await open("/tokens");
  await press(page, "New token");
  await field(page, "Name").fill("guest");
  await field(page, "Role").selectOption("viewer");
  await press(page, "Make the token");
  await page.goto(await field(page, "Link that signs in").innerText());
  await expect(page.getByText("read-only")).toBeVisible();

  const harmless = /^(CSV|Copy|Play|Stop|All|[‹−+›]|[\d.]+(s|min|h|d|×))$/;
  for (const path of PAGES) {
    await visit(page, daemon, path);
    const buttons = await page.locator("main button").allInnerTexts();
    expect(
      buttons.filter((label) => !harmless.test(label)),
      path,
    ).toEqual([]);
    await expect(page.locator("main form, main [aria-label=Pace]"), path).toHaveCount(0);
  }
  await expect(fact(page, "Age")).toHaveText("20s");
  const resume = () => fetch("/v1/instances/a/resume", { method: "POST" }).then((r) => r.status);
  expect(await page.evaluate(resume)).toBe(403);

  await daemon.call("tokens/guest", undefined, "DELETE");
  await expect(field(page, "Token")).toBeVisible();
});

test("markup in a user's text is shown as text", async ({ page, daemon, open }) => {
  const notes = `=1+1,<img src="x" id="planted"><b id="planted">"bold"</b>`;
  await furnish(daemon, notes);
  await open();
  for (const path of ["/", "/instances/a", "/instances/a/journal", "/jobs", "/jobs/2", "/jobs/1"]) {
    await visit(page, daemon, path);
    await expect(page.locator("main"), path).toContainText(notes);
    await expect(page.locator("#planted"), path).toHaveCount(0);
  }
  await expect(page.frameLocator("iframe").getByText(notes, { exact: true })).toBeVisible();
  await follow(page, "Lab");
  await expect(page.getByRole("link", { name: "bot", exact: true })).toBeVisible();
  expect((await csvOf(page, "Instances"))[1]).toBe(
    `a,paused,20,1,"'${notes.replaceAll('"', '""')}"`,
  );
});

test("every page fits a phone, and the chosen theme is kept", async ({ page, daemon, open }) => {
  await furnish(daemon);
  await page.setViewportSize({ width: 360, height: 740 });
  await open();
  await press(page, "Dark");
  for (const path of PAGES) {
    await visit(page, daemon, path);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(360);
    await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  }
});
