import threading
from concurrent.futures import ThreadPoolExecutor

from lagscope.lazy import cached_property


def test_instances_compute_at_the_same_time_and_only_once():
    both_inside = threading.Barrier(2, timeout=10)

    class Model:
        @cached_property
        def arrival(self):
            return both_inside.wait()

    models = [Model(), Model()]
    with ThreadPoolExecutor(2) as pool:
        arrivals = list(pool.map(lambda model: model.arrival, models))
    assert sorted(arrivals) == [0, 1]
    assert [model.arrival for model in models] == arrivals
