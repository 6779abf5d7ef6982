import decimal

from streamsx.topology.schema import StreamSchema

UNUSED = StreamSchema('tuple<int32 n>').as_tuple()
RATE = 2


def price(n):
    return decimal.Decimal(n) / 8


doubled = lambda amount: amount * RATE


def kept(total):
    total.cents += 100
    return total
