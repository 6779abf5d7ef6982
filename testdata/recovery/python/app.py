"""Python callables whose state must outlast a crash."""
import collections
import time

from streamsx.spl import op
from streamsx.topology import context
from streamsx.topology.state import ConsistentRegionConfig
from streamsx.topology.topology import Topology


class Counting:
    def __init__(self, limit):
        self.n, self.limit = 0, limit

    def __call__(self):
        while self.n < self.limit:
            self.n += 1
            time.sleep(0.002)
            yield self.n


class Tally:
    def __init__(self):
        self.seen = collections.defaultdict(lambda: 100)

    def __call__(self, n):
        self.seen[n % 7] += n
        return n * n % 5, self.seen[n % 7]


def paced(n):
    time.sleep(0.002)
    return n


def main():
    topo = Topology('Main', namespace='test')
    for name, source in ('counted', Counting(300)), ('fixed', range(300, 0, -1)):
        numbers = topo.source(source).set_consistent(ConsistentRegionConfig.periodic(0.02))
        windows = numbers.map(paced).map(Tally()).last(3).partition(lambda pair: pair[0])
        op.Sink('spl.adapter::FileSink', windows.aggregate(repr).as_string(), params={'file': name + '.txt'})
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
