"""A small stateful map, fed once by Python and once by SPL."""
from streamsx.spl import op
from streamsx.topology import context
from streamsx.topology.schema import CommonSchema
from streamsx.topology.topology import Topology


class RunningTotal:
    def __init__(self):
        self.total = 0

    def __call__(self, n):
        self.total += int(n)
        return self.total


def main():
    topo = Topology('FromPython', namespace='bench')
    rows = topo.create_submission_parameter('rows', default=1000)
    finish(topo, topo.source(lambda: range(rows())))

    topo = Topology('FromSpl', namespace='bench')
    rows = topo.create_submission_parameter('rows', default=1000)
    beacon = op.Source(topo, 'spl.utility::Beacon', CommonSchema.String, params={'iterations': rows})
    beacon.string = beacon.output('(rstring) IterationCount()')
    finish(topo, beacon.stream)


def finish(topo, numbers):
    totals = numbers.map(RunningTotal(), schema=CommonSchema.String)
    op.Sink('spl.adapter::FileSink', totals, params={'file': 'out.txt', 'format': op.Expression.expression('line')})
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
