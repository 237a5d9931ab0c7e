import { spawn } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./daemon";
import { card, expect, fact, field, follow, press, submitDialog, test } from "./fixtures";

test("a robot connects with the snippet, and is armed and disarmed", async ({
  page,
  daemon,
  open,
}) => {
  await open("/robots");
  await press(page, "New robot");
  await field(page, "Name").fill("bot");
  await field(page, "Like").fill("cartpole");
  await field(page, "Mode").selectOption("realtime");
  await page.getByText("More options").click();
  await field(page, "Heartbeat").fill("60s");
  await press(page, "Create");
  await expect(card(page, "Link")).toContainText("disconnected");
  await press(page, "Make a token");
  await expect(field(page, "Python")).not.toContainText("ROBOT_TOKEN");

  // The pause stands for the time that a robot's sensors take.
  const program = `import time\n${await field(page, "Python").textContent()}    time.sleep(0.02)`;
  const robot = spawn("/usr/bin/python3", ["-c", program], {
    env: {
      ...process.env,
      PYTHONPATH: `${join(ROOT, "api/python")}:${process.env.PYTHONPATH ?? ""}`,
    },
    stdio: ["ignore", "ignore", "inherit"],
  });
  try {
    await expect(card(page, "Link")).toContainText("disarmed");
    await submitDialog(page, "Arm");
    await expect(fact(page, "Time to answer")).toContainText("ms");
    await expect.poll(async () => (await daemon.call("instances/bot")).tick).toBeGreaterThan(0);
    await follow(page, "Robots");
    await press(card(page, "bot"), "Disarm");
    await expect(card(page, "bot")).toContainText("disarmed");
    expect((await daemon.call("instances/bot/link")).armed).toBe(false);
  } finally {
    robot.kill();
  }
});
