"""What callables use of streamsx: timestamps, submission parameters and metrics."""
import streamsx.ec as ec
from streamsx.spl.types import Timestamp
from streamsx.topology import context
from streamsx.topology.topology import Topology

import parts


class Report:
    def __enter__(self):
        self.left = ec.CustomMetric(self, 'left', kind='Gauge', initialValue=ec.get_submission_time_value('stock', int))

    def __exit__(self, kind, error, traceback):
        print(ec.CustomMetric(self, 'left', kind=ec.MetricKind.Gauge))

    def __call__(self, row):
        self.left -= 1
        at = row['at']
        print(at, at.year, at.strftime('%d.%m.'), ec.get_submission_time_value('loud', bool), repr(ec.get_submission_time_value('stock')))


def main():
    topo = Topology('Context', namespace='test')
    topo.create_submission_parameter('stock', 10)
    topo.create_submission_parameter('loud', False)
    topo.source([Timestamp(86400 * 366, 5, 7)]).map(parts.Stamped()).for_each(Report())
    context.submit(context.ContextTypes.TOOLKIT, topo)


if __name__ == '__main__':
    main()
