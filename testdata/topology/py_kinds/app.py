"""Every kind of operator, and the ways in which a callable carries state."""
import collections
import dataclasses
import datetime
from typing import NamedTuple

import streamsx.ec
from streamsx.topology import context
from streamsx.topology.topology import Routing, Topology

import shop

STEP = 3


class Sale(NamedTuple):
    item: str
    cents: int


@dataclasses.dataclass(repr=False)
class Total:
    item: str
    cents: int = 0

    def __repr__(self):
        return 'Total(item=%r, cents=%d)' % (self.item, self.cents)


def scaled(factor):
    def scale(n, offset=1):
        return n * factor + offset
    return scale


def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)


class Numbers:
    def __init__(self, limit):
        self.limit = limit

    def __iter__(self):
        for n in range(self.limit):
            print('making', n)
            yield n


class Forgiving:
    def __enter__(self):
        print('enter', streamsx.ec.channel(self))

    def __exit__(self, kind, error, traceback):
        print('exit', kind and kind.__name__)
        return kind is ZeroDivisionError

    def __call__(self, n):
        return 12 // (n - 2)


class Show:
    def __init__(self):
        self.seen = collections.Counter()

    def label(self):
        return 'seen'

    def __call__(self, value):
        self.seen[type(value).__name__] += 1
        print(self.label(), value, dict(self.seen))

    def on_punct(self):
        print('end of window')


class Loud(Show):
    def label(self):
        return 'SEEN'


def main():
    topo = Topology('Kinds', namespace='test')
    strict = topo.create_submission_parameter('strict', default=False)
    numbers = topo.source(Numbers(6))
    numbers.map(Forgiving()).map(scaled(10)).map(lambda n: n + 1).map(lambda n: n + 2).print(tag='scaled')
    even, odd = numbers.filter(lambda n: n % 2 == 0 and not strict(), non_matching=True)
    sales = even.map(lambda n: Sale('tea' if n % 4 else 'jam', factorial(n)))
    by_item = sales.last(2).trigger(1).partition(lambda s: (s.item, 1))
    by_item.aggregate(lambda w: Total(w[0].item, sum(s.cents for s in w))).print(tag='total', write_punctuations=True)
    marked = odd.flat_map(lambda n: [n, None, 0])
    marked = marked.punctor(lambda n: n == 0, replace=True).punctor(lambda n: n == STEP, before=True)
    marked.batch('punct').aggregate(lambda w: tuple(w)).for_each(Loud(), process_punct=True)
    low, high = numbers.split(2, lambda n: n - 1)
    days = low.map(lambda n: [datetime.date(2020, 1, n), {n: 1.0}, b'\xff']).flat_map()
    days.union({high.map(shop.price).map(shop.doubled)}).batch(4).aggregate(repr).print()
    high.parallel(2, routing=Routing.HASH_PARTITIONED).map(lambda n: (lambda: n)).end_parallel().for_each(lambda f: print('late', f()))
    baskets = even.map(lambda n: [n]).isolate()
    baskets.for_each(lambda basket: basket.clear())
    baskets.print(tag='untouched')
    by_item.aggregate(lambda w: Total('all', len(w))).map(shop.kept, name='Kept').print()
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
