"""Structured streams in each passing style, with each kind of attribute."""
import decimal

from streamsx.spl import op
from streamsx.spl.types import Timestamp
from streamsx.topology import context
from streamsx.topology.schema import CommonSchema, StreamSchema
from streamsx.topology.topology import Routing, Topology

WIDE = ('tuple<int8 small, uint64 big, float32 ratio, decimal64 price, timestamp at, blob data, rstring text, boolean flag, '
        'set<int32> tags, map<rstring, list<float64>> series, optional<int32> maybe, complex64 z, tuple<int32 x, ustring y> point>')


def widen(row):
    print('widening', row)
    if row['n'] == 1:
        return ()
    return (200 + row['n'], 2 ** 64 - 1, 0.1, decimal.Decimal('1.50'), Timestamp(5, 6, 7), b'\x00\xff', {'é': 1.0}, 'yes',
            {4}, {'a': [1, 2.5]}, row['n'] or None, 1 - 2j, {'y': 3, 'x': 'it\'s'}, 'extra')


def narrow(row):
    print({name: bytes(value) if name == 'data' else value for name, value in row.items()})
    return {'key': 'k%d' % (row['small'] % 2), 'value': row['ratio'], 'other': 1}


def main():
    topo = Topology('Shapes', namespace='test')
    beacon = op.Source(topo, 'spl.utility::Beacon', 'tuple<int64 n>', params={'iterations': 3})
    beacon.n = beacon.output('(int64) IterationCount()')
    pair = StreamSchema('tuple<rstring key, float64 value>')
    pairs = beacon.stream.map(widen, schema=WIDE).map(narrow, schema=pair.as_tuple(named='Pair')).filter(lambda p: p.key)
    pairs.print()
    pairs.as_json().print(tag='json')
    pairs.as_string().map(lambda s: {'s': s, 1: float('inf')}, schema=CommonSchema.Json).as_string().print()
    sums = pairs.last(2).trigger(1).partition('key').aggregate(lambda w: (w[0].key, sum(p.value for p in w)))
    sums.map(schema=pair.as_tuple()).parallel(2, routing=Routing.KEY_PARTITIONED, keys=['key']).map(lambda t: list(t)).end_parallel().print(tag='sum')
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
