"""One side of one benchmark: an engine, and the record of what it did."""

import sys

from tripleo_heat_plugins.comparison.sides import request_for
from tripleo_heat_plugins.tripleo.overcloud import NAME


class Trial:
    def __init__(self, side, setup, directory):
        self.side = side
        self.setup = setup
        #: Both sides use one directory, as its path is part of the stored bytes.
        self.directory = directory
        self.record = {"costs": {}, "sizes": {}, "results": {}}

    def engine(self):
        """Start a fresh engine on an empty database; a context manager."""
        return self.setup.start(self.side)

    def request(self, template, environments):
        return request_for(self.side, template, environments)

    def note_cost(self, step, cost):
        self.record["costs"][step] = cost._asdict()
        print(
            f"  {self.side}, {step}: {cost.wall_seconds:.2f} s wall, "
            f"{cost.cpu_seconds:.2f} s CPU",
            file=sys.stderr,
        )

    def note_size(self, what, size):
        self.record["sizes"][what] = size

    def note_results(self, step, results):
        self.record["results"][step] = results

    def create(self, meter, request, suffix="", memory=True):
        self.note_cost("create" + suffix, meter.create(NAME, request))
        footprint = meter.footprint()
        self.note_size("stacks" + suffix, footprint.stacks)
        self.note_size("resources" + suffix, footprint.resources)
        self.note_size("stored bytes" + suffix, footprint.stored_bytes)
        if memory:
            self.note_size("peak memory, bytes" + suffix, footprint.peak_bytes)

    def compare(self, meter, request, step):
        self.note_results(step, meter.results(NAME, request))

    def update(self, meter, request, step):
        stack = meter.stack(NAME)
        self.note_cost(step, meter.cost(lambda: stack.update(request)))
        self.compare(meter, request, step)
