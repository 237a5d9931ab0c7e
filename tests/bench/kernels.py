"""The two lines of research on one core, beside their peers."""

from bench.bench import show, speed_of, steps_per_second

KERNELS = ["avx512", "avx2"]
HIDDEN = [(32, 32), (128, 64), (256, 256)]


def sampling(bench, clients):
    for update_ms in 1000, 100:
        speeds = {}
        for kernels, client in clients.items():
            lever = client.create(preset="lever", seed=1, paused=True,
                                  network={"update": f"{update_ms}ms"})
            lever.advance("4h")
            speeds[kernels] = speed_of(lever, 2)
        jax = bench.peer("jax_sampling.py", "--update-ms", update_ms)
        show(f"lever, {update_ms} ms updates, x real time", **speeds, jax=jax,
             ratio=speeds["avx512"] / jax)
    for preset in "routing", "rover", "arm":
        show(f"{preset}, x real time", **{
            kernels: speed_of(client.create(preset=preset, paused=True))
            for kernels, client in clients.items()})


def evolution(bench, clients):
    for neuron in "lif", "rate":
        for first, second in HIDDEN:
            network = {"populations": {"hidden": {"size": first}, "hidden2": {"size": second}}}
            speeds = {kernels: steps_per_second(client, 3, preset=f"cartpole-{neuron}-abcd",
                                                network=network, horizon=1000)
                      for kernels, client in clients.items()}
            jax = max(bench.peer("jax_plastic.py", "--neuron", neuron, "--hidden", first, second,
                                 "--population", batch, "--steps", 2000) for batch in (1, 4, 16))
            show(f"evolve {neuron} {first}-{second}, steps/s", **speeds, jax=jax,
                 ratio=speeds["avx512"] / jax)


def ant(bench, client):
    fast, rk4 = (steps_per_second(client, preset="ant-lif-abcd-leak", population=16,
                                  body={"integrator": name}) for name in ("fast", "rk4"))
    gymnasium = bench.peer("gymnasium_ant.py")
    show("evolve ant, steps/s", fast=fast, rk4=rk4, gymnasium=gymnasium, ratio=rk4 / gymnasium)


def run(bench):
    with bench.one_core("avx512") as wide, bench.one_core("avx2") as narrow:
        clients = dict(zip(KERNELS, (wide.client, narrow.client)))
        sampling(bench, clients)
        evolution(bench, clients)
        ant(bench, wide.client)
