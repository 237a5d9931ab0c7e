import { execFileSync } from "node:child_process";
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

test("create, watch, perturb, fork and compare", async ({ page, daemon, open }) => {
  await open();
  await follow(page.getByRole("article", { name: "lever" }), "Customise");
  await field(page, "Name").fill("a");
  await press(page, "Create");

  await expect(card(page, "Spikes")).toContainText("as it happens");
  await expectMotion(page, "Spikes");
  await expectMotion(page, "Body");
  expect(await csvOf(page, "Spikes")).toContainEqual(
    expect.stringMatching(/^[\d.]+,hidden,\d+,1$/),
  );
  await expect(card(page, "Connectivity")).toContainText(/[1-9][\d,]* appeared/);
  await press(page, "Pause");
  await submitDialog(page, "Advance", { To: "5min" });
  await expect(fact(page, "Age")).toHaveText("5min");

  await submitDialog(page, "Fork", { Name: "b" });
  await expect(fact(page, "Origin")).toHaveText("fork of a");
  await follow(page, "Perturb");
  await field(page, "Kind").selectOption("silence");
  await field(page, "up").check();
  await press(page, "Perturb");
  await expect(page.getByRole("status")).toContainText('"population":["up"]');
  await daemon.advance("a", "5min");
  await daemon.advance("b", "5min");
  await expect(card(page, "Timeline")).toContainText("silence");

  await follow(page, "Live");
  await expect(field(page, "a")).toBeChecked();
  await expect.poll(async () => (await csvOf(page, "Reward")).at(-1)).toMatch(/^595,.+,.+/);
  const [heading, ...lines] = await csvOf(page, "Reward");
  expect(heading).toBe("age (s),b: reward per step,a: reward per step");
  const rows = lines.map((line) => line.split(",").map(Number));
  expect(rows.filter(([age, b, a]) => age < 300 && a !== b)).toEqual([]);
  const late = rows.filter(([age]) => age >= 320);
  expect(late.some(([, b]) => b > 0)).toBe(false);
  expect(late.some(([, , a]) => a > 0)).toBe(true);
});

test("a refusal is shown beside its field", async ({ page, daemon, open }) => {
  await daemon.raise("a", "lever");
  await open("/instances/a/perturb");
  await field(page, "Kind").selectOption("cut");
  await field(page, "Fraction").fill("7");
  await press(page, "Perturb");
  await expect(field(page, "Fraction")).toBeFocused();
  await expect(field(page, "Fraction")).toHaveAccessibleDescription(/7/);
  expect((await daemon.call("instances/a/perturbations")).items).toEqual([]);
});

test("a protocol is planned on the timeline, and a step of it cancelled", async ({
  page,
  daemon,
  open,
}) => {
  await daemon.raise("a", "lever");
  await open("/instances/a/perturb");
  await page.locator(".timeline").click();
  await expect(field(page, "At")).toHaveValue("30s");
  await press(page, "Add to a protocol");
  await field(page, "Kind").selectOption("freeze");
  await field(page, "At").fill("2h");
  await press(page, "Preview");
  await expect(page.getByText("It would begin at the age of 2h")).toBeVisible();
  await press(page, "Add to a protocol");
  await press(page, "Schedule all");
  await expect(fact(page, "Next event")).toHaveText("perturbation in 30s");
  await press(card(page, "Planned").getByRole("row", { name: "swap actions" }), "Cancel");
  await expect(fact(page, "Next event")).toHaveText("perturbation in 2h");
});

test("a moment is zoomed to, shared, picked and replayed", async ({ page, daemon, open }) => {
  await daemon.raise("a", "cartpole-rate-abcd", "10min");
  await open("/instances/a/history");
  const plot = card(page, "Reward").locator(".u-over");
  await plot.dragTo(plot, { sourcePosition: { x: 100, y: 40 }, targetPosition: { x: 200, y: 40 } });
  await expect(page).toHaveURL(/from=\d+&to=\d+/);
  const from = Number(/from=(\d+)/.exec(page.url())?.[1]);
  await page.reload();
  await expect(plot).toBeVisible();
  expect((await csvOf(page, "Reward"))[1]).toBe(`${from},1`);

  await plot.click({ position: { x: 1, y: 40 } });
  await page.getByRole("link", { name: "Replay from" }).click();
  await expectMotion(page, "Body");
  const steps = await csvOf(page, "Actions");
  expect(steps).toHaveLength(1 + 500);
  expect(parseFloat(steps[1])).toBeCloseTo(from + 0.02);
});

test("checkpoint, restore, export, delete and import", async ({ page, daemon, open }) => {
  await daemon.raise("a", "routing", "20s");
  const saved = await daemon.call("instances/a/hash");
  await open("/instances/a/checkpoints");
  await submitDialog(page, "Checkpoint", { Name: "young" });
  await daemon.advance("a", "10s");
  await expect(fact(page, "Age")).toHaveText("30s");
  await press(page.getByRole("row", { name: "young" }), "Restore");
  await press(page.getByRole("dialog"), "Restore");
  await expect(fact(page, "Age")).toHaveText("20s");

  const [download] = await Promise.all([page.waitForEvent("download"), follow(page, "Export")]);
  const file = await download.path();
  await follow(page, "Settings");
  await submitDialog(page, "Delete");
  await expect(page.getByText("Nothing lives here yet")).toBeVisible();
  await press(page, "Import");
  await field(page, "File").setInputFiles(file);
  await field(page, "Name").fill("b");
  await page.keyboard.press("Enter");
  await expect(fact(page, "Origin")).toHaveText("import of a");
  expect(await daemon.call("instances/b/hash")).toEqual(saved);
});

test("an uploaded model is drawn, and moves in glimpses when it is fast", async ({
  page,
  open,
}) => {
  const model = `<mujoco><worldbody><body><joint name="hinge" axis="0 1 0" damping="0.01"/>
    <geom type="capsule" fromto="0 0 0 0.4 0 0" size="0.04"/></body></worldbody>
    <actuator><motor joint="hinge" ctrllimited="true" ctrlrange="-1 1"/></actuator></mujoco>`;
  await open("/library");
  await press(page, "Upload a model");
  await field(page, "File").setInputFiles({
    name: "swing.xml",
    mimeType: "text/xml",
    buffer: Buffer.from(model),
  });
  await field(page, "Name").fill("swing");
  await press(page, "Upload");
  await press(card(page, "Models"), "Start");
  await field(page, "Pace").selectOption("10");
  await expect(card(page, "Spikes")).toContainText("in glimpses");
  await expect(page.getByRole("img", { name: "The body in three dimensions" })).toBeVisible();
  await expectMotion(page, "Body");
});

test("the curl command of a form does what the form would", async ({ page, daemon, open }) => {
  const notes = `it's "$HOME" and \\ too`;
  await open("/new?preset=routing&name=a&paused=true&seed=18446744073709551615");
  await page.getByText("More options").click();
  await field(page, "Notes").fill(notes);
  await expect(field(page, "curl command")).toContainText("too");
  execFileSync("sh", ["-c", await field(page, "curl command").innerText()], {
    env: { PATH: process.env.PATH, PERENNIAL_TOKEN: daemon.token },
    stdio: "ignore",
  });
  expect(await daemon.call("instances/a")).toMatchObject({
    notes,
    state: "paused",
    seed: "18446744073709551615",
  });
});

test("a long list holds only the rows in view, and can be filtered", async ({
  page,
  daemon,
  open,
}) => {
  for (let i = 100; i < 180; i++) await daemon.raise(`life-${i}`, "cartpole-rate-static");
  await open();
  const rows = card(page, "Instances").getByRole("row");
  await expect(rows.nth(1)).toContainText("life-100");
  expect(await rows.count()).toBeLessThan(60);
  await page.keyboard.press("End");
  await expect(page.getByRole("link", { name: "life-179" })).toBeInViewport();
  await field(page, "Filter").fill("life-13");
  await expect(rows).toHaveCount(1 + 10);
});
