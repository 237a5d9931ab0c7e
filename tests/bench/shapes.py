"""Networks that no preset has, each beside its nearest preset, on one core."""

from bench.bench import show, speed_of


def sizes(**given):
    return {"populations": {name: {"size": size} for name, size in given.items()}}


def layers(**fields):
    return {"projections": dict.fromkeys(["input", "hidden", "output"], fields)}


def sampled(**fields):
    return {"projections": dict.fromkeys(["input", "recurrent"], fields)}


POLE = "cartpole-lif-abcd-leak"
SHAPES = [
    ("as shipped", POLE, {}),
    ("hidden 33 and 17", POLE, sizes(hidden=33, hidden2=17)),
    ("hidden 7 and 101", POLE, sizes(hidden=7, hidden2=101)),
    ("a tenth of the synapses", POLE, layers(probability=0.1)),
    ("recurrent", POLE, {"projections": {"back": {"from": "hidden2", "to": "hidden",
                                                  "rule": "abcd"}}}),
    ("three rules", POLE, {"projections": {"input": {"rule": "oja"}, "hidden": {"rule": "stdp"}}}),
    ("normalised", POLE, layers(bound="normalise")),
    ("20 ticks a step", POLE, {"ticks_per_step": 20}),
    ("as shipped", "lever", {}),
    ("odd sizes", "lever", sizes(input=171, hidden=37, relay=3, inhibitory=29)),
    ("one contact, sparse", "lever", sampled(contacts=1, probability=0.1)),
    ("Hamiltonian", "lever", sampled(dynamics="hamiltonian")),
    ("delays of 20 ticks", "lever", sampled(delay_ticks=20)),
    ("sampling and STDP", "lever", {"projections": {"to_inhibitory": {"rule": "stdp"}}}),
    ("10 ms updates", "lever", {"update": "10ms"}),
    ("as shipped", "rover", {}),
]

SLIDER = b"""<mujoco><option timestep="0.001"/><worldbody><body>
<joint name="slide" type="slide" axis="1 0 0" damping="1"/><geom size="0.05"/></body></worldbody>
<actuator><motor joint="slide"/></actuator></mujoco>"""


def measure(what, instance):
    speed, status = speed_of(instance, 0.5), instance.status()
    show(what, ns_a_tick=1e9 * status["tick_s"] / speed, synapses=status["synapses"]["potential"],
         x_real_time=speed)


def run(bench):
    with bench.one_core() as daemon:
        client = daemon.client
        for name, preset, network in SHAPES:
            measure(f"{preset}: {name}", client.create(preset=preset, network=network, paused=True))
        measure("a MuJoCo body with a 1 ms period",
                client.create(body=client.put_model("slider", SLIDER)["body"], paused=True))
