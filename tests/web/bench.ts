// The figures of docs/dashboard.md. It prints them and judges nothing: npm --prefix tests/web run bench
import type { Page } from "@playwright/test";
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

  const browser = await page.context().browser()?.newBrowserCDPSession();
  const processes = (await browser?.send("SystemInfo.getProcessInfo"))?.processInfo ?? [];
  await browser?.detach();
  const resident = processes
    .filter(({ type }) => type === "renderer")
    .map(({ id }) =>
      Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]),
    );
  const [heap, renderer] = [usedSize / 2 ** 20, Math.max(...resident) / 1024];
  return `heap ${heap.toFixed(1)} MiB, renderer ${renderer.toFixed(0)} MiB, ${nodes} nodes, ${jsEventListeners} listeners`;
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
  report("between frames while scrolling", await frameTimes(page, 10, 30));
});
