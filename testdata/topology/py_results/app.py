"""Results that are not plain tuples, results that do not fit, and objects changed inside a window."""
from typing import Iterable, NamedTuple

from streamsx.topology import context
from streamsx.topology.topology import Topology


class Count(NamedTuple):
    n: int
    note: str


class Forgiving:
    def __enter__(self):
        pass

    def __exit__(self, kind, error, traceback):
        if kind:
            print(type(self).__name__, 'skips a', kind.__name__)
        return True


class Rows(Forgiving):
    def __call__(self) -> Iterable[Count]:
        return [(1,), ('one',), (2,), (3,)]


class Spread(Forgiving):
    def __call__(self, row) -> Iterable[Count]:
        return [(0, 'lost'), 'two'] if row.n == 2 else [row.n, (row.n + 1, 'next')]


class Checked(Forgiving):
    def __call__(self, row):
        return {'n': 'four' if row.n == 4 else row.n}


def running_total(window):
    window[-1]['total'] = window[-1]['n'] + (window[-2]['total'] if len(window) > 1 else 0)
    return [row['total'] for row in window]


def main():
    topo = Topology('Results', namespace='test')
    rows = topo.source(Rows()).flat_map(Spread())
    rows.print()
    rows.map(Checked(), schema='tuple<int32 n>').last(2).trigger(1).aggregate(running_total).print(tag='totals')
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
