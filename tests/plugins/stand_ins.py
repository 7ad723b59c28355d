"""Test::Real stands in for a server, a port or anything else that a cloud owns.

It appends what is done to it to a journal file, so a test knows what happened
without trusting Heat's own records.
"""

import json
import os
import time
import uuid

from heat.engine import attributes, properties, resource


def _property(kind, **options):
    return properties.Schema(kind, update_allowed=True, **options)


class Real(resource.Resource):
    properties_schema = {
        "name": properties.Schema(properties.Schema.STRING, required=True),
        "journal": properties.Schema(properties.Schema.STRING, required=True),
        "value": _property(properties.Schema.ANY),
        "fail": _property(properties.Schema.BOOLEAN, default=False),
        # A create or update does not end while this file exists.
        "gate": _property(properties.Schema.STRING, default=""),
    }
    attributes_schema = {"address": attributes.Schema()}

    def _record(self, action, given):
        entry = [action, given["name"], self.resource_id, given["value"]]
        with open(given["journal"], "a") as journal:
            journal.write(json.dumps(entry) + "\n")

    def _finished(self, given):
        if given["fail"]:
            # Heat 13 hangs if a rollback follows in the same second.
            time.sleep(1)
            raise ValueError("the stand-in was told to fail")
        return not os.path.exists(given["gate"])

    def handle_create(self):
        self.resource_id_set(str(uuid.uuid4()))
        self._record("create", self.properties)
        return self.properties

    def handle_update(self, definition, template_diff, property_diff):
        given = definition.properties(self.properties_schema, self.context)
        self._record("update", given)
        return given

    check_create_complete = check_update_complete = _finished

    def handle_check(self):
        self._record("check", self.properties)

    def handle_suspend(self):
        self._record("suspend", self.properties)

    def handle_resume(self):
        self._record("resume", self.properties)

    def handle_delete(self):
        if self.resource_id:
            self._record("delete", self.properties)

    def _resolve_attribute(self, name):
        return "192.0.2.%d" % (sum(self.properties["name"].encode()) % 250)


def resource_mapping():
    return {"Test::Real": Real}
