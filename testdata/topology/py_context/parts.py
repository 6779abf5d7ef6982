"""A module of callables that also builds parts of a topology."""
from streamsx.topology.composite import *
from streamsx.topology.schema import *

STAMPED = StreamSchema('tuple<timestamp at>')


def stamp(at):
    return (at,)


class Stamped(Map):
    def populate(self, topology, stream, schema, name, **options):
        return stream.map(stamp, schema=STAMPED)
