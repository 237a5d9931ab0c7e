// The figures of docs/dashboard.md. It prints them and judges nothing: npm --prefix tests/web run bench
import type { Page } from "@playwright/test";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { card, expect, test } from "./fixtures";

const MINUTES = Number(process.env.MINUTES ?? 10);

function report(what: string, times: number[]) {
  const sorted = [...times].sort((a, b) => a - b);
  const at = (share: number) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(0);
  const figures = `median ${at(0.5)}, 99% ${at(0.99)}, worst ${at(1)} ms of ${times.length}`;
  console.log(`${what}: ${figures}; load ${loadavg()[0].toFixed(1)}`);
}

/** The times between frames, while the page scrolls so many pixels in each. */
const frameTimes = (page: Page, seconds: number, scroll = 0) =>
  page.evaluate(
    async ([seconds, scroll]) => {
      const times: number[] = [];
      for (let last = performance.now(), end = last + 1000 * seconds; last < end;) {
        scrollBy(0, scroll);
        await new Promise(requestAnimationFrame);
        times.push(-last + (last = performance.now()));
      }
      return times;
    },
    [seconds, scroll],
  );

/** From the start of a new page's navigation to the frame after the element appears. */
async function openingTimes(page: Page, url: string, selector: string) {
  await page.addInitScript((selector) => {
    const look = () =>
      requestAnimationFrame(
        document.querySelector(selector)
          ? () => (document.body.dataset.shown = `${performance.now()}`)
          : look,
      );
    look();
  }, selector);
  const times: number[] = [];
  for (let i = 0; i < 9; i++) {
    await page.goto("about:blank");
    await page.goto(url);
    times.push(Number(await page.locator("body[data-shown]").getAttribute("data-shown")));
  }
  return times;
}

async function memoryOf(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
  await session.detach();
  return `heap ${(usedSize / 2 ** 20).toFixed(1)} MiB, ${nodes} nodes, ${jsEventListeners} listeners`;
}

/** The memory of the largest renderer of the browser that has this profile, in MiB. */
function rendererMemory(profile: string) {
  const pids = execFileSync("pgrep", ["-f", `type=renderer.*${profile}`], { encoding: "utf8" });
  const resident = (pid: string) =>
    Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return Math.round(Math.max(...pids.trim().split("\n").map(resident)) / 1024);
}

test("a flat-out life", async ({ page, daemon, open }) => {
  await daemon.call("instances", { name: "a", preset: "lever", speed: "max" });
  await page.setViewportSize({ width: 1360, height: 1400 });
  await open("/instances/a");
  let times: number[] = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    times = times.concat(await frameTimes(page, 60));
    console.log(`minute ${minute}: ${await memoryOf(page)}`);
  }
  report("between frames", times);
  console.log(`age ${((await daemon.call("instances/a")).age_s / 3600).toFixed(1)} h`);
});

// Under a debugger the renderer keeps the body of every reply, so this browser runs by itself.
test("the renderer of a flat-out life", async ({ page, daemon, launchOptions }, info) => {
  await daemon.call("instances", { name: "a", preset: "lever", speed: "max" });
  const profile = info.outputPath("profile");
  const flags = ["--headless", "--window-size=1360,1500", `--user-data-dir=${profile}`]
    .concat(["--remote-debugging-port=0", "--disable-background-networking", "--no-first-run"])
    .concat(["--disable-component-update", "--disable-sync", ...(launchOptions.args ?? [])])
    .concat(process.getuid?.() === 0 ? ["--no-sandbox"] : []);
  const url = `${daemon.url}/#/instances/a?token=${daemon.token}`;
  const browser = spawn(launchOptions.executablePath ?? "", [...flags, url], { stdio: "ignore" });
  try {
    for (let minute = 1; minute <= MINUTES; minute++) {
      await page.waitForTimeout(60_000);
      const replies = (await daemon.call("lab")).http_replies_total["2xx"];
      console.log(`minute ${minute}: renderer ${rendererMemory(profile)} MiB, ${replies} replies`);
    }
  } finally {
    browser.kill();
  }
});

test("a history of 30 days", async ({ page, daemon, open }) => {
  await daemon.raise("a", "cartpole-rate-static", "30d");
  await open();
  const url = `${daemon.url}/#/instances/a/history`;
  report("opening", await openingTimes(page, url, ".plot canvas"));
});

test("500 instances", async ({ page, daemon, open }) => {
  for (let i = 0; i < 500; i++) {
    await daemon.raise(`life-${i}`, "cartpole-rate-abcd", "1min", { seed: i });
    await daemon.call(`instances/life-${i}/resume`, {});
  }
  await open();
  report("opening", await openingTimes(page, daemon.url, ".instances a"));
  await expect(card(page, "Instances")).toContainText("500");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const times = await frameTimes(page, 10, 30);
  const { metrics } = await session.send("Performance.getMetrics");
  const busy = 1000 * Number(metrics.find(({ name }) => name === "TaskDuration")?.value);
  report("between frames while scrolling", times);
  console.log(
    `processor time of the page's thread: ${(busy / times.length).toFixed(1)} ms a frame`,
  );
});
