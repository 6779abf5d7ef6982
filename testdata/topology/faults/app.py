"""Applications that fail, or that never end."""
import os
import time

from streamsx.spl import op
from streamsx.topology import context
from streamsx.topology.topology import Topology


def invert(n):
    print('inverting', n)
    return {'n': 6 // (3 - n)}


def stuck():
    yield os.getpid()
    time.sleep(600)


def main():
    raises = Topology('Raises', namespace='test')
    raises.source(range(9)).map(invert, schema='tuple<int32 n>').print()

    catches = Topology('Catches', namespace='test')
    catches.source(range(2, 5)).map(invert).catch_exceptions('all', tuple_trace=True).print()

    ambiguous = Topology('Ambiguous', namespace='test')
    ambiguous.source([1]).map(lambda x: x + 3).map(lambda x: x * 3).print()

    sleeps = Topology('Sleeps', namespace='test')
    sleeps.source(stuck).print()

    for topo in (raises, catches, ambiguous, sleeps):
        context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
