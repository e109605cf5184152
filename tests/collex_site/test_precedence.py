import threading

from collex_site.servers import precedence
from collex_site.servers.precedence import Precedence

READING, LOOKING_UP, SKETCH = "/dictionaries/a/", "/look-up/a/", "/corpora/a/sketch"


def arrival(order, path):
    entered = threading.Event()
    threading.Thread(target=lambda: (order.enter(path), entered.set()), daemon=True).start()
    return entered


def test_learners_queue_among_themselves_and_never_before_the_team():
    order = Precedence()
    with order.entered(LOOKING_UP):
        second = arrival(order, READING)
        assert arrival(order, SKETCH).wait(30)
        assert not second.is_set()
        with order.left(LOOKING_UP):  # as for a slow client
            assert second.wait(30), "The sketch never ends, and must not shut learners out."
            order.leave(READING)


def test_a_learner_lets_the_team_finish(monkeypatch):
    monkeypatch.setattr(precedence, "QUICK_SECONDS", 60)
    order = Precedence()
    with order.entered(SKETCH):
        assert not (reader := arrival(order, READING)).wait(0.05)
    assert reader.wait(30)
