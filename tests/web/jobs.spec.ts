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

test("evolve, test the genome, and start it", async ({ page, daemon, open }) => {
  await open("/jobs");
  await follow(page, "New job");
  await field(page, "Preset").selectOption("cartpole-rate-abcd");
  for (const [name, text] of Object.entries({ Genome: "g", Generations: "5", Population: "8" }))
    await field(page, name).fill(text);
  await press(page, "Estimate");
  await expect(page.getByText(/At most [\d,]+ steps/)).toBeVisible();
  await press(page, "Submit");
  await expect(fact(page, "Genome")).toHaveText("g");
  const { curve } = (await daemon.call("jobs/1")).result;
  expect((await csvOf(page, "Fitness")).at(-1)).toBe(`5,${curve.mean[4]},${curve.best[4]}`);

  await follow(page, "Test stability");
  await field(page, "Steps").fill("500");
  await press(page, "Submit");
  await expect(page.frameLocator("iframe").getByText("lives reached the cap of 500")).toBeVisible();
  expect((await csvOf(page, "Survival")).slice(0, 2)).toEqual(["age (steps),share alive", "1,1"]);

  await follow(page, "Jobs");
  await follow(page, "1 evolve");
  await press(page, "Start an instance");
  await expect(fact(page, "Origin")).toHaveText("genome g");
  await expectMotion(page, "Activity");
});

test("the fitness curve grows while a job runs, until it is cancelled", async ({
  page,
  daemon,
  open,
}) => {
  await daemon.call("jobs", { kind: "evolve", preset: "cartpole-lif-abcd", generations: 100000 });
  await open();
  await expect(card(page, "Jobs").getByRole("progressbar")).toBeVisible();
  await follow(page, "1 evolve");
  const reached = async () => parseInt((await csvOf(page, "Fitness")).at(-1) ?? "");
  const first = await reached();
  await expect.poll(reached).toBeGreaterThan(first);
  await submitDialog(page, "Cancel job");
  await expect(page.getByText("cancelled", { exact: true })).toBeVisible();
});

test("recovery, analysis and study jobs end in a report, and can be run again", async ({
  page,
  daemon,
  open,
}) => {
  const submit = async (title: string) => {
    await press(page, "Submit");
    await expect(page.frameLocator("iframe").getByRole("heading", { name: title })).toBeVisible();
  };
  await open("/jobs/new?kind=recovery&preset=routing&for=2min");
  await submitDialog(page, "Add a perturbation");
  await submit("Job 1: recovery");
  await open("/jobs/new?kind=analysis&preset=routing&for=2min&interval=30s");
  await submit("Job 2: analysis");
  await open('/jobs/new?kind=study&seeds=2&steps=200&horizons=20&evolve={"generations":2}');
  await field(page, "cartpole-rate-oja").check();
  await submit("Job 3: study");

  for (const [index, kind] of ["recovery", "analysis", "study"].entries()) {
    await open(`/jobs/${index + 1}`);
    await follow(page, "Run again");
    await submit(`Job ${index + 4}: ${kind}`);
    const [first, again] = await Promise.all([1, 4].map((id) => daemon.call(`jobs/${id + index}`)));
    expect(again.settings).toEqual(first.settings);
  }
});

test.describe("in another time zone", () => {
  test.use({ timezoneId: "Asia/Tokyo" });
  test("a job is scheduled by the local clock", async ({ page, daemon, open }) => {
    await open("/jobs/new?preset=cartpole-rate-abcd");
    await page.getByText("Schedule", { exact: true }).click();
    await field(page, "Start at").fill("2090-05-06T09:30");
    await field(page, "Every").fill("7d");
    await press(page, "Submit");
    await expect(fact(page, "Schedule")).toContainText("every 7d");
    expect((await daemon.call("jobs/1")).schedule.next_at).toBe("2090-05-06T00:30:00Z");
  });
});
